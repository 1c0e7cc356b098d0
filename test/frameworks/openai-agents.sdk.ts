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
      const text = input.at(-1).output?.text;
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

frameworkContract((options, execute) => {
  const refund = guardTool(
    tool,
    options,
  )({
    name: "refund",
    description: "Refunds a charge.",
    parameters: z.object({ amount: z.number() }),
    execute,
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
});
