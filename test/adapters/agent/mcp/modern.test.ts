import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { connectV2, throughProxy } from "./clients.ts";

const desk = realDesk("policy: { default_mode: risk }");
const SERVER = [join(import.meta.dirname, "modern-server.mjs")];
const MODERN = {
  versionNegotiation: { mode: { pin: "2026-07-28" } },
  capabilities: { elicitation: { form: {} } },
};

async function sideTable() {
  const agent = await desk.agent();
  const { client, call } = await connectV2(
    throughProxy(SERVER),
    agent.env,
    MODERN,
  );
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { text: "hello" },
  }));
  return { agent, client, call, path: join(scratch(), "note.txt") };
}

test("on 2026-07-28 a read passes unlisted, and the list is the server's own", async () => {
  const { client, call } = await sideTable();
  expect((await call("count", {})).content[0].text).toBe("3");
  const direct = await connectV2(SERVER, {}, MODERN);
  expect(await client.listTools()).toEqual(await direct.client.listTools());
});

test("on 2026-07-28 one approval covers a call and its round of input", async () => {
  const { agent, call, path } = await sideTable();
  const saving = call("save", { path });
  const id = await agent.held();
  expect(existsSync(path)).toBe(false);
  await desk.decide(id, "approve");
  expect((await saving).content[0].text).toBe("saved");
  expect(readFileSync(path, "utf8")).toBe("hello");
  await expect.poll(() => agent.status(id)).toBe("succeeded");
});

test("on 2026-07-28 a denial is a result that the client accepts", async () => {
  const { agent, call, path } = await sideTable();
  const saving = call("save", { path });
  await desk.decide(await agent.held(), "deny");
  expect((await saving).isError).toBe(true);
  expect(existsSync(path)).toBe(false);
});

test("on 2026-07-28 a cancelled call leaves the desk", async () => {
  const { agent, call, path } = await sideTable();
  const stop = new AbortController();
  const saving = call("save", { path }, { signal: stop.signal });
  const id = await agent.held();
  stop.abort();
  await expect(saving).rejects.toThrow();
  await expect.poll(() => agent.status(id)).toBe("cancelled");
  expect(existsSync(path)).toBe(false);
});
