// A Vercel AI SDK agent whose refunds go through the desk.
//   npm install ai@6 zod
//   DESK_TOKEN=$(desk token create --agent support) node vercel-ai-agent.mjs
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { DeskClient } from "decision-desk";
import { z } from "zod";

const desk = new DeskClient();

const refund = tool({
  description: "Refund a charge. The amount is in cents.",
  inputSchema: z.object({ charge: z.string(), amount: z.number().int() }),
  // A refusal is thrown, and the SDK hands its message to the model.
  execute: desk.guard(
    {
      connector: "stripe",
      action: "create_refund",
      onPending: ({ approval_url }) => console.log(`Waiting: ${approval_url}`),
    },
    async ({ charge, amount }) => `Refunded ${amount} cents of ${charge}.`,
  ),
});

// Put a real model here. This one calls the tool, then repeats what it was told.
const model = new MockLanguageModelV3({
  doGenerate: async ({ prompt }) => {
    const told = prompt.at(-1).content[0].output?.value;
    const call = {
      type: "tool-call",
      toolCallId: "call-1",
      toolName: "refund",
      input: JSON.stringify({ charge: "ch_1042", amount: 74_000 }),
    };
    return {
      content: [told ? { type: "text", text: told } : call],
      finishReason: { unified: told ? "stop" : "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});

const { text } = await generateText({
  model,
  tools: { refund },
  stopWhen: stepCountIs(3),
  prompt: "Order 1042 arrived broken. Refund it.",
});
console.log(text);
