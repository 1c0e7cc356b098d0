import { Command } from "@langchain/langgraph";
import {
  createAgent,
  FakeToolCallingModel,
  ToolMessage,
  tool,
} from "langchain";
import { describe } from "vitest";
import { z } from "zod";
import { guardTools } from "../../adapters/agent/frameworks/langchain.ts";
import { frameworkContract } from "../adapters/agent/frameworks/contract.ts";

const message = () =>
  new ToolMessage({ content: "4711", tool_call_id: "call_1" });
const SHAPES = [
  ["content blocks", () => [{ type: "text", text: "4711" }]],
  ["a message", message],
  ["a command", () => new Command({ update: { messages: [message()] } })],
];

describe.each(["content", "content_and_artifact"])(
  "a tool of %s",
  (responseFormat) => {
    frameworkContract((options, refund) => {
      const paired = async (input) => [await refund(input), { receipt: 1 }];
      const plain = tool(responseFormat === "content" ? refund : paired, {
        name: "refund",
        schema: z.object({ amount: z.number() }),
        responseFormat,
      });
      const tools = guardTools([plain], options);
      return async ({ id, amount }, signal) => {
        const toolCalls = [[{ id, name: "refund", args: { amount } }], []];
        const agent = createAgent({
          model: new FakeToolCallingModel({ toolCalls }),
          tools,
        });
        const { messages } = await agent.invoke({ messages: "Go" }, { signal });
        return messages.find(({ type }) => type === "tool").text;
      };
    }, SHAPES);
  },
);
