import { objectIn } from "../../../src/input/json.ts";
import { Gate, type GateOptions } from "./gate.ts";
import {
  AMBIGUOUS,
  errorLine,
  fieldsOf,
  idTextOf,
  isAmbiguous,
  toolCallOf,
  writtenAs,
} from "./messages.ts";
import { Risks } from "./risks.ts";
import type { OpenServer } from "./server.ts";

/** Opens a server and puts a gate before it, whichever way each side is reached. */
export function relay(
  open: OpenServer,
  options: GateOptions,
  toClient: (line: string) => void,
  clientReady?: () => Promise<unknown> | undefined,
) {
  const toServer = (line: string) => server.send(line);
  const risks = new Risks(toServer);
  const gate = new Gate(options, { toClient, toServer }, risks);
  const server = open((line) => {
    const message = objectIn(line) ?? {};
    if (!risks.takes(message)) toClient(gate.sawReply(message, line) ?? line);
    return clientReady?.();
  });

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
      const isCancel = message.method === "notifications/cancelled";
      if (isCancel && gate.cancel(fieldsOf(message.params))) return;
      risks.sawRequest(message);
      toServer(line);
    }
  }

  return { gate, server, fromClient };
}
