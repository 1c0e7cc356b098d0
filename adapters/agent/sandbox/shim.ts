// Stands in for a delegated program or a git hook, and has the broker run it (see broker.ts):
//   shim.js SOCKET program|fed|hook WORD...
// A `fed` program is one that the line gives input to, as in `git diff | ssh host git apply`.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { fstatSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";

export interface ShimRequest {
  kind: string;
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** In base64, like the output. */
  input: string;
}

export interface ShimReply {
  stdout?: string;
  stderr?: string;
  code?: number;
  /** The shim must run the program itself, in the sandbox. A text says why. */
  declined?: string | true;
}

const [socketPath = "", kind = "", ...words] = process.argv.slice(2);
const [program = "", ...args] = words;

// Reading input that the program does not want would take it from a `while read` loop around it.
const takesInput =
  kind === "hook" ||
  (kind === "fed" && args[0] !== "-n" && !fstatSync(0).isSocket()) ||
  args.some((arg) => /(?:^|[=@])(?:-|\/dev\/stdin)$|^--stdin$/.test(arg));
const input =
  takesInput && !process.stdin.isTTY ? await buffer(process.stdin) : undefined;

function runHere(): number {
  // A hook's shim is outside the closed sandbox, so it never runs the hook itself.
  if (kind === "hook") return 1;
  const stdin = input ? "pipe" : "inherit";
  const { status, error } = spawnSync(program, args, {
    input,
    stdio: [stdin, "inherit", "inherit"],
  });
  if (error) console.error(`${program}: command not found`);
  return status ?? 127;
}

async function runAtBroker(): Promise<number> {
  const socket = connect(socketPath);
  // A process in the background can outlive its broker.
  const isThere = await once(socket, "connect").catch(() => false);
  if (!isThere) return runHere();
  const request: ShimRequest = {
    kind,
    words,
    cwd: process.cwd(),
    env: process.env,
    input: input?.toString("base64") ?? "",
  };
  socket.write(`${JSON.stringify(request)}\n`);
  for await (const line of createInterface({ input: socket })) {
    const { stdout, stderr, code, declined }: ShimReply = JSON.parse(line);
    if (stdout) process.stdout.write(stdout, "base64");
    if (stderr) process.stderr.write(stderr, "base64");
    if (code !== undefined) return code;
    if (typeof declined === "string")
      console.error(
        `Decision Desk: ${program} gets no credentials, since ${declined}.`,
      );
    if (declined) return runHere();
  }
  return 1;
}

process.stdout.on("error", () => process.exit(141));
process.exitCode = await runAtBroker();
