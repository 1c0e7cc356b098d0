import { cpSync } from "node:fs";
import { join } from "node:path";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { z } from "zod";
import { guardTools } from "../../../../adapters/agent/frameworks/vercel-ai.ts";
import { DeskClient } from "../../../../adapters/agent/index.ts";
import { launch, ROOT, scratch } from "../bin.ts";
import { ALLOWED, APPROVED, stubDesk } from "../stub-desk.ts";
import { frameworkContract } from "./contract.ts";

const inputSchema = z.object({ amount: z.number() });

function agentWith(options, execute, more = {}) {
  const refund = tool({ inputSchema, execute, ...more });
  const tools = guardTools({ refund }, options);
  return async ({ id, amount }, abortSignal = undefined) => {
    const call = {
      type: "tool-call",
      toolCallId: id,
      toolName: "refund",
      input: JSON.stringify({ amount }),
    };
    const model = new MockLanguageModelV3({
      doGenerate: async ({ prompt }) => {
        const value = prompt.at(-1).content[0].output?.value;
        const told = typeof value === "string" ? value : JSON.stringify(value);
        return {
          content: [told ? { type: "text", text: told } : call],
          finishReason: { unified: told ? "stop" : "tool-calls" },
          usage: { inputTokens: {}, outputTokens: {} },
          warnings: [],
        };
      },
    });
    const stopWhen = stepCountIs(2);
    return (
      await generateText({ model, tools, stopWhen, abortSignal, prompt: "Go" })
    ).text;
  };
}

const receipt = () => ({ receipt: 4711 });
const shownAs = (type, show) => ({
  toModelOutput: async ({ output }) => ({
    type,
    value: show(output.receipt),
  }),
});

frameworkContract(agentWith, [
  ["a text of the tool's own", receipt, shownAs("text", String)],
  ["JSON of the tool's own", receipt, shownAs("json", (number) => [number])],
  [
    "content of the tool's own",
    receipt,
    shownAs("content", (number) => [{ type: "text", text: `${number}` }]),
  ],
]);

test.each([
  [[4711], {}],
  [
    { receipt: 4711 },
    { outputSchema: z.strictObject({ receipt: z.number() }) },
  ],
])("a note leaves the type of the result %j alone", async (result, more) => {
  const { url } = await stubDesk(() => [
    200,
    { ...APPROVED[1], reason: "Once" },
  ]);
  const desk = new DeskClient({ url, token: "any" });
  const plain = tool({ inputSchema, execute: () => result, ...more });
  const { refund } = guardTools(
    { refund: plain },
    { desk, connector: "stripe" },
  );
  const output = await refund.execute({ amount: 5 }, { toolCallId: "call_1" });
  const shown = (toolCallId) => refund.toModelOutput({ toolCallId, output });
  expect(output).toEqual(result);
  expect((await shown("call_1")).value.desk_note).toContain("Once");
  expect(await shown("call_2")).toEqual({ type: "json", value: result });
});

test("a tool that streams gives its last value, under its own options", async () => {
  const { url, requests } = await stubDesk(() => ALLOWED);
  const desk = new DeskClient({ url, token: "any" });
  const tools = { refund: { action: "create_refund", risk: "destructive" } };
  const turn = agentWith(
    { desk, connector: "stripe", tools },
    async function* () {
      yield "working";
      yield "done";
    },
  );
  expect(await turn({ id: "call_1", amount: 5 })).toBe("done");
  expect(requests[0].body).toMatchObject(tools.refund);
});

test("a tool that runs elsewhere is refused, not passed over", () => {
  const desk = new DeskClient({ url: "http://127.0.0.1:1", token: "any" });
  expect(() =>
    guardTools({ search: tool({ inputSchema }) }, { desk, connector: "web" }),
  ).toThrow('"search" does not run in this process');
});

test("each adapter is a subpath that loads from a build with no node_modules", async () => {
  const cwd = scratch();
  for (const name of ["dist", "package.json"])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  const script = `for (const name of ["openai-agents", "vercel-ai", "langchain", "claude-agent-sdk"])
    console.log(Object.keys(await import("decision-desk/" + name)).join());`;
  const run = launch(process.execPath, ["--input-type=module", "-e", script], {
    cwd,
  });
  expect(await run.ended).toMatchObject({
    stdout: "guardTool\nguardTools\nguardTools\ndeskHooks\n",
    stderr: "",
  });
});
