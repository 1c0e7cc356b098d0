import { Agent, Runner, tool, Usage } from "@openai/agents-core";
import { z } from "zod";
import { guardTool } from "../../adapters/agent/frameworks/openai-agents.ts";
import { frameworkContract } from "../adapters/agent/frameworks/contract.ts";

function modelCalling({ id, amount }) {
  const call = {
    type: "function_call",
    callId: id,
    name: "refund",
    arguments: JSON.stringify({ amount }),
  };
  return {
    async getResponse({ input }) {
      const blocks = [input.at(-1).output ?? []].flat();
      const text = blocks.map((block) => block.text).join("");
      const content = [{ type: "output_text", text }];
      const reply = {
        type: "message",
        role: "assistant",
        status: "completed",
        content,
      };
      return { usage: new Usage(), output: [text ? reply : call] };
    },
  };
}

const receipt = () => ({ receipt: 4711 });
const SHAPES = [
  ["a block of text", () => ({ type: "text", text: "4711" })],
  [
    "a result that a schema strips",
    receipt,
    { outputSchema: z.object({ receipt: z.number() }) },
  ],
  [
    "a result with a strict schema",
    receipt,
    { outputSchema: z.strictObject({ receipt: z.number() }) },
  ],
];

frameworkContract((options, execute, more = {}) => {
  const refund = guardTool(
    tool,
    options,
  )({
    name: "refund",
    description: "Refunds a charge.",
    parameters: z.object({ amount: z.number() }),
    execute,
    ...more,
  });
  const runner = new Runner({ tracingDisabled: true });
  return async (call, signal) => {
    const agent = new Agent({
      name: "support",
      model: modelCalling(call),
      tools: [refund],
    });
    return (await runner.run(agent, "Go", { signal })).finalOutput;
  };
}, SHAPES);
