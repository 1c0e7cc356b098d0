// Claude Code and Codex show the model a result's `structuredContent` in place of its `content`.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DeskClient } from "../../../../adapters/agent/index.ts";
import { APPROVED, stubDesk } from "../stub-desk.ts";
import { connectV1, connectV2, throughProxy } from "./clients.ts";

const SERVER = [join(import.meta.dirname, "structured-server.mjs")];
const edits = [{ path: "amount", before: 840, after: 90 }];
const editingDesk = () => stubDesk(() => [200, { ...APPROVED[1], edits }]);
const note = expect.stringContaining("amount from 840 to 90");
const MOVED = {
  content: [
    { type: "text", text: "Done" },
    {
      type: "text",
      text: expect.stringMatching(/^The call ran.*{"refunded":90}$/),
    },
    { type: "text", text: note },
  ],
  isError: true,
};

describe.each([
  ["1", connectV1],
  ["2", connectV2],
])("version %s of the official client", (_, connect) => {
  test("accepts an edit's note in a structured result, whatever its schema", async () => {
    const { env } = await editingDesk();
    const { client, call } = await connect(
      throughProxy(SERVER, ["--accept-edits"]),
      env,
    );
    await client.listTools();
    for (const tool of ["none", "open", "closed", "numbers"]) {
      expect(await call(tool, { amount: 840 })).toEqual({
        content: [
          { type: "text", text: "Done" },
          { type: "text", text: note },
        ],
        structuredContent: { refunded: 90, desk_note: note },
      });
    }
    expect(await call("composed", { amount: 840 })).toEqual(MOVED);
  });
});

test("a guarded MCP handler, whose schema is unknown, tells of an edit in text", async () => {
  const { url } = await editingDesk();
  const refund = new DeskClient({ url, token: "any" }).guard(
    { connector: "stripe", action: "refund", accepts_edits: true },
    ({ amount }) => ({
      content: [{ type: "text", text: "Done" }],
      structuredContent: { refunded: amount },
    }),
  );
  expect(await refund({ amount: 840 })).toEqual(MOVED);
});
