import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { connectV1, connectV2, FILESYSTEM, throughProxy } from "./clients.ts";

const desk = realDesk("policy: { default_mode: risk }");

describe.each([
  ["1", connectV1],
  ["2", connectV2],
])(
  "version %s of the official client, with the filesystem server behind the proxy",
  (_, connect) => {
    async function files(flags) {
      const folder = scratch();
      writeFileSync(join(folder, "old.txt"), "kept");
      const agent = await desk.agent();
      const { client, call } = await connect(
        throughProxy([FILESYSTEM, folder], flags),
        agent.env,
      );
      const path = join(folder, "new.txt");
      const read = () =>
        call("read_text_file", { path: join(folder, "old.txt") });
      const write = (options) =>
        call("write_file", { path, content: "hello" }, options);
      return { agent, client, folder, path, read, write };
    }

    test("sees the tools of a direct connection", async () => {
      const { client, folder } = await files();
      const direct = await connect([FILESYSTEM, folder]);
      const list = await client.listTools();
      expect(list.tools.length).toBeGreaterThan(10);
      expect(list).toEqual(await direct.client.listTools());
    });

    test("reads while a write is held, and the file appears only on approval", async () => {
      const { agent, path, read, write } = await files();
      const notices = [];
      const writing = write({ onprogress: (notice) => notices.push(notice) });
      const id = await agent.held();
      expect((await read()).content[0].text).toBe("kept");
      await expect.poll(() => notices[0]?.message).toContain(id);
      expect(existsSync(path)).toBe(false);

      await desk.decide(id, "approve");
      expect((await writing).isError).toBeFalsy();
      expect(readFileSync(path, "utf8")).toBe("hello");
      await expect.poll(() => agent.status(id)).toBe("succeeded");
      expect((await write()).content[0].text).toContain("Already used");
    });

    test("finds an approver's note in the structured result", async () => {
      const { agent, client, write } = await files();
      await client.listTools();
      const writing = write();
      await desk.decide(await agent.held(), "approve", "Only this once");
      const { structuredContent, isError } = await writing;
      expect(structuredContent.content).toMatch(/wrote.*Only this once/s);
      expect(isError).toBeFalsy();
    });

    test("gets the reason for a denied write, which never happens", async () => {
      const { agent, client, path, write } = await files();
      await client.listTools();
      const writing = write();
      await desk.decide(await agent.held(), "deny", "Not there");
      expect(await writing).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining("Not there") }],
      });
      await client.close();
      expect(existsSync(path)).toBe(false);
    });

    test("cancels a held write, which leaves the desk and never happens", async () => {
      const { agent, client, path, write } = await files();
      const stop = new AbortController();
      const writing = write({ signal: stop.signal });
      const id = await agent.held();
      stop.abort();
      await expect(writing).rejects.toThrow();
      await expect.poll(() => agent.status(id)).toBe("cancelled");
      await client.close();
      expect(existsSync(path)).toBe(false);
    });

    test("is told to repeat a write that outlasts the wait, and only the repeat runs it", async () => {
      const { agent, path, read, write } = await files([
        "--wait",
        "1",
        "--again",
      ]);
      expect((await write()).content[0].text).toContain("repeat the same call");
      await desk.decide(await agent.held(), "approve");
      await read();
      expect(existsSync(path)).toBe(false);
      expect((await write()).isError).toBeFalsy();
      expect(existsSync(path)).toBe(true);
      expect((await write()).content[0].text).toContain("Still pending");
    });
  },
);
