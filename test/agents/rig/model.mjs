// A scripted model on loopback, which speaks the three protocols that the agents use.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const textOf = (v) =>
  typeof v === "string"
    ? v
    : Array.isArray(v)
      ? v.map(textOf).join("\n")
      : (v?.text ?? JSON.stringify(v));
const named = (events) =>
  events
    .map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`)
    .join("");

// For each wire protocol: the tools on offer, the results so far, and one streamed turn (a call, or "done").
const messages = {
  path: /\/messages(\?|$)/,
  tools: (body) => (body.tools ?? []).map((t) => t.name),
  results: (body) =>
    body.messages
      .flatMap((m) => m.content)
      .filter((b) => b.type === "tool_result")
      .map((b) => ({ text: textOf(b.content), isError: b.is_error === true })),
  turn: (call, id) =>
    named([
      {
        type: "message_start",
        message: {
          id: `msg_${id}`,
          type: "message",
          role: "assistant",
          model: "scripted",
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: call
          ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} }
          : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: call
          ? {
              type: "input_json_delta",
              partial_json: JSON.stringify(call.input),
            }
          : { type: "text_delta", text: "done" },
      },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: call ? "tool_use" : "end_turn" },
        usage: { output_tokens: 1 },
      },
      { type: "message_stop" },
    ]),
};
const responses = {
  path: /\/responses$/,
  // Codex's default model gets its tools as an input item, and calls most of them from JavaScript, through `exec`.
  tools: (body) =>
    [
      ...(body.tools ?? []),
      ...body.input.flatMap((i) => i.tools ?? []),
    ].flatMap(
      (t) => t.tools?.map((u) => `${t.name}/${u.name}`) ?? t.name ?? t.type,
    ),
  results: (body) =>
    body.input
      .filter((i) => /_call_output$/.test(i.type))
      .map((i) => ({ text: textOf(i.output) })),
  turn: (call, id) =>
    named([
      { type: "response.created", response: { id } },
      {
        type: "response.output_item.done",
        item: !call
          ? {
              type: "message",
              role: "assistant",
              content: [{ type: "output_text", text: "done" }],
            }
          : typeof call.input === "string"
            ? {
                type: "custom_tool_call",
                call_id: id,
                name: call.name,
                input: call.input,
              } // exec, apply_patch
            : {
                type: "function_call",
                call_id: id,
                name: call.name,
                namespace: call.namespace,
                arguments: JSON.stringify(call.input),
              },
      },
      {
        type: "response.completed",
        response: {
          id,
          usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 },
        },
      },
    ]),
};
const generateContent = {
  path: /:streamGenerateContent/,
  tools: (body) =>
    (body.tools ?? [])
      .flatMap((t) => t.functionDeclarations ?? [])
      .map((t) => t.name),
  results: (body) =>
    body.contents
      .flatMap((c) => c.parts)
      .flatMap((p) => p.functionResponse?.response ?? [])
      .map((r) => ({
        text: textOf(r.error ?? r.output ?? r),
        isError: "error" in r,
      })),
  turn: (call) =>
    `data: ${JSON.stringify({
      candidates: [
        {
          content: {
            role: "model",
            parts: [
              call
                ? { functionCall: { name: call.name, args: call.input } }
                : { text: "done" },
            ],
          },
          finishReason: "STOP",
        },
      ],
      usageMetadata: {
        promptTokenCount: 1,
        candidatesTokenCount: 1,
        totalTokenCount: 2,
      },
    })}\n\n`,
};

/** Makes `calls`, one a turn; a function is given the request. `told[i]` is what it heard of call i. */
export async function startModel(calls) {
  const told = [];
  const requests = [];
  let turns = 0;
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const wire = [messages, responses, generateContent].find(({ path }) =>
      path.test(request.url),
    );
    if (!wire || !sent) return response.writeHead(404).end("{}");
    const body = JSON.parse(sent);
    // A request without tools, or for an answer in a fixed format, is a side job such as a title.
    const isTurn = wire.tools(body).length > 0 && !body.text?.format;
    const results = isTurn ? wire.results(body) : undefined;
    Object.assign(
      told,
      results?.map((result) => result.text),
    );
    if (results) requests.push(sent);
    const next = results && calls[results.length];
    const call = typeof next === "function" ? next(sent) : next;
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(wire.turn(call, `turn${++turns}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    told,
    /** All that the agent sent with its latest turn. */
    heard: () => requests.at(-1) ?? "",
    close: () => server.close().closeAllConnections(),
  };
}
