// MCP over stdio, on either side of the gate. Each message is one line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { Refusal } from "../../../src/refusal.ts";
import { streamLines } from "../../../src/text/stream-lines.ts";
import { supervise } from "../child.ts";
import type { GateOptions } from "./gate.ts";
import { relay } from "./relay.ts";
import type { OpenServer, Reader } from "./server.ts";

async function eachLine(stream: Readable, reader: Reader): Promise<void> {
  for await (const line of streamLines(stream)) await reader(line);
}

function drained(stream: Writable): Promise<unknown> | undefined {
  return stream.writableNeedDrain ? once(stream, "drain") : undefined;
}

export function stdioServer(command: [string, ...string[]]): OpenServer {
  const [program, ...args] = command;
  return (reader) => {
    const { DESK_TOKEN: _token, ...env } = process.env;
    const { child, ended } = supervise(() =>
      spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] }),
    );
    // A broken pipe means that the server has gone, which its exit then reports.
    child.stdin.on("error", () => {});
    return {
      send: (line) => child.stdin.write(`${line}\n`),
      ready: () => drained(child.stdin),
      end: () => child.stdin.end(),
      kill: () => child.kill(),
      ended,
      outputEnded: eachLine(child.stdout, reader).catch(() => child.kill()),
    };
  };
}

/** Serves the gate on this process's stdio. Resolves with the server's exit code. */
export async function serveStdio(
  open: OpenServer,
  options: GateOptions,
): Promise<number> {
  const { gate, server, fromClient, clientDrained, afterServerEnds } = relay(
    open,
    options,
    (line) => process.stdout.write(`${line}\n`),
    () => drained(process.stdout),
  );
  // A broken pipe means that the client has gone.
  process.stdout.on("error", () => server.kill());
  eachLine(process.stdin, (line) => {
    fromClient(line);
    return server.ready?.();
  })
    .then(() => gate.close())
    .catch(() => gate.abandon())
    .then(clientDrained)
    .finally(() => server.end());

  const { code, error } = await server.ended;
  process.stdin.destroy();
  if (error) throw new Refusal("invalid", error);
  await afterServerEnds();
  // The last responses may have outcomes to report.
  await gate.close();
  return code;
}
