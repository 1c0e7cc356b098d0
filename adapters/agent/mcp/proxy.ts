import { Refusal } from "../../../src/refusal.ts";
import type { GateOptions } from "./gate.ts";
import { eachLine } from "./lines.ts";
import { relay } from "./relay.ts";
import { drained, type OpenServer } from "./server.ts";

/** Serves the gate on this process's stdio. Resolves with the server's exit code. */
export async function proxy(
  open: OpenServer,
  options: GateOptions,
): Promise<number> {
  const { gate, server, fromClient, clientDrained, serverDrained } = relay(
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
  await gate.abandon();
  await serverDrained();
  // The last responses may have outcomes to report.
  await gate.close();
  return code;
}
