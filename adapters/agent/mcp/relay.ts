import { objectIn } from "../../../src/input/json.ts";
import { messageOf } from "../../../src/refusal.ts";
import { Access } from "./access.ts";
import { Gate, type GateOptions } from "./gate.ts";
import {
  AMBIGUOUS,
  errorLine,
  type Fields,
  fieldsOf,
  idTextOf,
  isAmbiguous,
  REFUSED,
  toolCallOf,
  writtenAs,
} from "./messages.ts";
import type { OpenServer } from "./server.ts";
import { Tools } from "./tools.ts";

/** Keeps the messages of one direction in order while some wait for the desk. */
class Lane {
  /** Resolves when all that has come so far has been handled. */
  emptied: Promise<void> = Promise.resolve();

  add(
    refusal: Promise<string | undefined> | undefined,
    handle: (refusal: string | undefined) => void,
  ): void {
    this.emptied = this.emptied
      .then(() => refusal)
      .then(handle)
      .catch((error) =>
        console.error(`A message was dropped. ${messageOf(error)}`),
      );
  }
}

const isRequest = (message: Fields) =>
  "method" in message && message.id != null;

const refusedLine = (line: string, refusal: string) =>
  errorLine(idTextOf(writtenAs(line)), REFUSED, refusal);

/** Opens a server and puts a gate before it, whichever way each side is reached. */
export function relay(
  open: OpenServer,
  options: GateOptions,
  toClient: (line: string) => void,
  clientReady?: () => Promise<unknown> | undefined,
) {
  const access = new Access(options.connection, options.call);
  const [inward, outward] = [new Lane(), new Lane()];
  const toServer = (line: string) => server.send(line);
  const tools = new Tools(async (line) => {
    const refusal = await access.refusalOf({ method: "tools/list" });
    if (refusal) fromServer(refusedLine(line, refusal));
    else toServer(line);
  });
  const gate = new Gate(options, { toClient, toServer }, tools);
  const server = open((line) => {
    fromServer(line);
    return clientReady?.();
  });

  function fromServer(written: string): void {
    const message = objectIn(written) ?? {};
    const line = tools.sawReply(message, written);
    if (line === undefined) return;
    // A response is to a request that was let through, and a call that ran must be heard of.
    const check = "method" in message ? access.refusalOf(message) : undefined;
    outward.add(check, (refusal) => {
      if (!refusal) toClient(gate.sawReply(message, line) ?? line);
      else if (isRequest(message)) toServer(refusedLine(line, refusal));
    });
  }

  function passOn(line: string, message: Fields, refusal?: string): void {
    if (refusal) {
      if (isRequest(message)) toClient(refusedLine(line, refusal));
      // The server waits for this response, so it gets an error in its place.
      else if (!("method" in message)) toServer(refusedLine(line, refusal));
      return;
    }
    tools.sawRequest(message);
    gate.sawRequest(message);
    toServer(line);
  }

  function fromClient(line: string): void {
    if (line.trim() === "") return;
    const message = objectIn(line);
    if (!message) {
      toClient(errorLine("null", -32700, "Send one JSON object on each line."));
      return;
    }
    const written = writtenAs(line);
    if (isAmbiguous(written, message)) {
      toClient(errorLine(idTextOf(written), -32600, AMBIGUOUS));
    } else if (message.method === "tools/call") {
      // With no id it could not be refused, so it is dropped.
      if (message.id != null) gate.admit(toolCallOf(written, message));
    } else {
      // This does not wait its turn, or an approval could overtake it.
      const isCancel = message.method === "notifications/cancelled";
      if (isCancel && gate.cancel(fieldsOf(message.params))) return;
      inward.add(access.refusalOf(message), (refusal) =>
        passOn(line, message, refusal),
      );
    }
  }

  return {
    gate,
    tools,
    server,
    fromClient,
    /** Resolves when what the client has sent so far has been passed on or refused. */
    sent: () => inward.emptied,
    /** Resolves when the server has said all, and the client has been given it. */
    heard: () => server.read.then(() => outward.emptied),
  };
}
