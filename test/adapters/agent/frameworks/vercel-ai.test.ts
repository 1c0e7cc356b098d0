import { cpSync } from "node:fs";
import { join } from "node:path";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { z } from "zod";
import { guardTools } from "../../../../adapters/agent/frameworks/vercel-ai.ts";
import { DeskClient } from "../../../../adapters/agent/index.ts";
import { launch, ROOT, scratch } from "../bin.ts";
import { ALLOWED, stubDesk } from "../stub-desk.ts";
import { frameworkContract } from "./contract.ts";

const inputSchema = z.object({ amount: z.number() });

function agentWith(options, execute) {
  const tools = guardTools({ refund: tool({ inputSchema, execute }) }, options);
  return async ({ id, amount }, abortSignal = undefined) => {
    const call = {
      type: "tool-call",
      toolCallId: id,
      toolName: "refund",
      input: JSON.stringify({ amount }),
    };
    const model = new MockLanguageModelV3({
      doGenerate: async ({ prompt }) => {
        const told = prompt.at(-1).content[0].output?.value;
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

frameworkContract(agentWith);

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
