// The SDK starts its own copy of Claude Code, here with a fresh home, a made-up key and a model on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import {
  createSdkMcpServer,
  query,
  tool,
} from "@anthropic-ai/claude-agent-sdk";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { deskHooks } from "../../adapters/agent/hooks/claude-code/agent-sdk.ts";
import { scratch } from "../adapters/agent/bin.ts";
import { frameworkContract } from "../adapters/agent/frameworks/contract.ts";

const TOOL = "mcp__stripe__refund";

function eventsOf(block, delta, stop_reason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${crypto.randomUUID()}`,
    role: "assistant",
    model: "scripted",
    content: [],
    usage,
  };
  return Object.entries({
    message_start: { message },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason }, usage },
    message_stop: {},
  })
    .map(
      ([type, fields]) =>
        `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`,
    )
    .join("");
}

async function modelCalling({ id, amount }) {
  const model = { url: "", told: undefined };
  const server = createServer(async (request, response) => {
    const { messages, tools } = await json(request).catch(() => ({}));
    if (!messages) return response.writeHead(404).end();
    const heard = JSON.stringify(messages);
    const isAnswered = heard.includes('"tool_result"');
    if (isAnswered) model.told = heard;
    const partial_json = JSON.stringify({ amount });
    const events =
      isAnswered || !tools?.length
        ? eventsOf(
            { type: "text", text: "" },
            { type: "text_delta", text: "Done" },
            "end_turn",
          )
        : eventsOf(
            { type: "tool_use", id, name: TOOL, input: {} },
            { type: "input_json_delta", partial_json },
            "tool_use",
          );
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}

frameworkContract(({ desk, approval_context }, refund) => {
  const hooks = deskHooks({ desk, approval_context });
  const home = scratch();
  const handler = async (input) => ({
    content: [{ type: "text", text: JSON.stringify(await refund(input)) }],
  });
  return async (call, signal) => {
    const model = await modelCalling(call);
    const tools = [
      tool("refund", "Refunds a charge.", { amount: z.number() }, handler),
    ];
    const abortController = new AbortController();
    signal?.addEventListener("abort", () => abortController.abort());
    const options = {
      hooks,
      abortController,
      cwd: home,
      tools: [],
      allowedTools: [TOOL],
      mcpServers: { stripe: createSdkMcpServer({ name: "stripe", tools }) },
      env: {
        PATH: process.env.PATH,
        HOME: home,
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: "made-up-key",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    };
    for await (const _message of query({ prompt: "Go", options }));
    return model.told;
  };
});
