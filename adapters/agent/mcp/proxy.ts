import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { objectIn } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import { supervise } from "../child.ts";
import { Gate, type GateOptions, type Wires } from "./gate.ts";
import { eachLine } from "./lines.ts";
import {
  errorLine,
  fieldsOf,
  idTextOf,
  isAmbiguous,
  toolCallOf,
  writtenAs,
} from "./messages.ts";
import { Risks } from "./risks.ts";

/** Handlers for the lines of each side. */
function relay(options: GateOptions, wires: Wires) {
  const { toClient, toServer } = wires;
  const risks = new Risks(toServer);
  const gate = new Gate(options, wires, risks);

  function fromClient(line: string): void {
    if (line.trim() === "") return;
    const message = objectIn(line);
    if (!message) {
      toClient(errorLine("null", -32700, "Send one JSON object on each line."));
      return;
    }
    const written = writtenAs(line);
    if (isAmbiguous(written, message)) {
      const fault =
        "This message can be read in two ways, so it was not passed on.";
      toClient(errorLine(idTextOf(written), -32600, fault));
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

  function fromServer(line: string): void {
    const message = objectIn(line) ?? {};
    if (!risks.takes(message)) toClient(gate.sawReply(message, line) ?? line);
  }

  return { gate, fromClient, fromServer };
}

function drained(stream: Writable): Promise<unknown> | undefined {
  return stream.writableNeedDrain ? once(stream, "drain") : undefined;
}

/** Stands between this process's stdio and an MCP server's. Resolves with the server's exit code. */
export async function proxy(
  [program, ...args]: [string, ...string[]],
  options: GateOptions,
): Promise<number> {
  const { DESK_TOKEN: _token, ...env } = process.env;
  const server = spawn(program, args, {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = supervise(server);
  const { gate, fromClient, fromServer } = relay(options, {
    toClient: (line) => process.stdout.write(`${line}\n`),
    toServer: (line) => server.stdin.write(`${line}\n`),
  });
  // A broken pipe means that one side has gone, which the server's exit then reports.
  server.stdin.on("error", () => {});
  process.stdout.on("error", () => server.kill());

  const replies = eachLine(server.stdout, (line) => {
    fromServer(line);
    return drained(process.stdout);
  }).catch(() => server.kill());
  eachLine(process.stdin, (line) => {
    fromClient(line);
    return drained(server.stdin);
  })
    .then(() => gate.close())
    .catch(() => gate.abandon())
    .finally(() => server.stdin.end());

  const { code, fault } = await ended;
  process.stdin.destroy();
  if (fault) throw new Refusal("invalid", fault);
  await gate.abandon();
  await replies;
  return code;
}
