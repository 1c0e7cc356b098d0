import { messageOf } from "../../../src/refusal.ts";
import { accessChecker } from "./access.ts";
import { Gate, type GateOptions } from "./gate.ts";
import {
  AMBIGUOUS,
  errorLine,
  INVALID_REQUEST,
  Message,
  REFUSED,
} from "./message.ts";
import { Notes } from "./notes.ts";
import type { OpenServer, Server } from "./server.ts";
import { Tools } from "./tools.ts";

const PARSE_ERROR = -32700;

function logDropped(error: unknown): void {
  console.error(`A message was dropped. ${messageOf(error)}`);
}

/** Opens a server and routes the messages between it and one client, over any transport. */
export function relay(
  open: OpenServer,
  options: GateOptions,
  toClient: (line: string) => void,
  clientReady?: () => Promise<unknown> | undefined,
) {
  const checkAccess = accessChecker(options.connection, options.call);
  // The messages of each direction stay in order, while their access checks run side by side.
  let clientQueue = Promise.resolve();
  let serverQueue = Promise.resolve();
  const toServer: Server["send"] = (...args) => server.send(...args);
  const tools = new Tools(async (request) => {
    const refusal = await checkAccess(request.method);
    if (refusal) fromServer(request.errorLine(REFUSED, refusal));
    else toServer(request.line);
  });
  const notes = new Notes();
  const gate = new Gate({ ...options, tools, notes, toClient, toServer });
  const server: Server = open((line) => {
    fromServer(line);
    return clientReady?.();
  });

  function forwardToClient(message: Message, refusal?: string): void {
    if (!refusal) toClient(gate.onServerMessage(message));
    else if (message.isRequest) toServer(message.errorLine(REFUSED, refusal));
  }

  function fromServer(line: string): void {
    const message = tools.onServerMessage(new Message(line));
    if (!message) return;
    // Responses always pass: their requests were let through, and the client must learn that a call ran.
    const check = message.isResponse ? undefined : checkAccess(message.method);
    serverQueue = serverQueue
      .then(async () => forwardToClient(message, await check))
      .catch(logDropped);
  }

  function forwardToServer(message: Message, refusal?: string): void {
    if (!refusal) {
      tools.onClientMessage(message);
      notes.onRequest(message);
      toServer(message.line);
    } else if (message.isRequest) {
      toClient(message.errorLine(REFUSED, refusal));
    } else if (message.isResponse) {
      // The server is waiting for this response, so it gets an error instead.
      toServer(message.errorLine(REFUSED, refusal));
    }
  }

  function fromClient(line: string): void {
    if (line.trim() === "") return;
    const message = new Message(line);
    if (!message.isValid) {
      const reason = "Send one JSON object on each line.";
      toClient(errorLine("null", PARSE_ERROR, reason));
    } else if (message.isAmbiguous) {
      toClient(message.errorLine(INVALID_REQUEST, AMBIGUOUS));
    } else if (message.method === "tools/call") {
      // A call without an id could not be refused, so it is dropped.
      if (message.isRequest) gate.onToolCall(message);
    } else {
      // A cancellation skips the queue, or an approval could overtake it.
      const isCancel = message.method === "notifications/cancelled";
      if (isCancel && gate.onCancel(message.params)) return;
      const check = checkAccess(message.method);
      clientQueue = clientQueue
        .then(async () => forwardToServer(message, await check))
        .catch(logDropped);
    }
  }

  /** Drops the calls that the server never got, and passes on the last of its output. */
  async function afterServerEnds(): Promise<void> {
    await gate.abandon();
    await server.outputEnded;
    await serverQueue;
  }

  /** Resolves when all that the client has sent so far has been forwarded or refused. */
  const clientDrained = () => clientQueue;
  return { gate, tools, server, fromClient, clientDrained, afterServerEnds };
}
