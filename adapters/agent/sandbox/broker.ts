// Runs a command line in the closed sandbox, and its delegated commands, such as `git fetch`, beside it
// with the user's credentials. Inside, a shim of each delegated program comes first on PATH and calls here.
// A script in the same line can call the shim too, so each request is judged again from its own words.

import { spawn } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer, type Socket } from "node:net";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import type {
  DelegatedCommand,
  Level,
  SandboxRules,
} from "../../../src/calls/plan.ts";
import { entryAt, isWithin, realPath } from "../../../src/input/paths.ts";
import { messageOf } from "../../../src/refusal.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import { fetchPlanWithFacts } from "../checkouts.ts";
import { supervise } from "../child.ts";
import type { Connection } from "../client/connection.ts";
import { shellLine } from "../shell-words.ts";
import { withRepository, workspaceAt } from "../workspace.ts";
import { confinedHooks, whyGitIsUnsafe } from "./git-safety.ts";
import { entriesIn, findProgram } from "./paths.ts";
import type { ShimReply, ShimRequest } from "./shim.ts";

export interface BrokerJob {
  /** For the shims. Commands can read it, but not write. */
  folder: string;
  connection: Connection;
  project: string;
  delegated: DelegatedCommand[];
  /** Besides `closed`, it has only the levels of the delegated commands. */
  confinements: { closed: string[] } & Partial<Record<Level, string[]>>;
  /** The folders on PATH in which the sandbox cannot put a program. */
  trustedPath: string[];
  credentials: string[];
  patterns: SandboxRules["patterns"];
  /** Guarded paths that a delegated command may create, each with the file that says it did. */
  absent: [path: string, marker: string][];
  /** The git folder whose settings the sandbox could never write. */
  gitFolder?: string;
}

const MAX_INPUT_READ = 30_000;

const [jobFile = "", ...commandWords] = process.argv.slice(2);
const job: BrokerJob = JSON.parse(readFileSync(jobFile, "utf8"));
const shims = join(job.folder, "bin");
// A socket's path must be short.
const socketFolder = mkdtempSync("/tmp/desk-broker-");
const socketPath = join(socketFolder, "socket");
const shim = shellLine([
  process.execPath,
  fileURLToPath(new URL("shim.js", import.meta.url)),
  socketPath,
]);
const trustedEnv = { ...process.env, PATH: job.trustedPath.join(delimiter) };

function writeShims(): void {
  mkdirSync(shims, { recursive: true });
  const names = job.delegated.map(({ name }) => name.split(" "));
  for (const program of new Set(names.map(([first = ""]) => first))) {
    // Starting Node.js for every `git status` of a script would be slow.
    const wanted = names
      .filter(([first]) => first === program)
      .map(([, word]) => (word ? `*${shellQuoted(` ${word} `)}*` : "*"));
    const isFed = job.delegated.some(
      ({ name, host }) => name === program && host?.takesInput,
    );
    const own = shellQuoted(`${shims}:`);
    const script = `#!/bin/sh
case $PATH in *${own}*) PATH=\${PATH%%${own}*}\${PATH#*${own}} ;; esac
case " $* " in ${wanted.join(" | ")}) exec ${shim} ${isFed ? "fed" : "program"} ${program} "$@" ;; esac
exec ${program} "$@"
`;
    writeFileSync(join(shims, program), script, { mode: 0o755 });
  }
}

/** The request as shell text. Input matters, since a host's shell may run it. */
function lineOf(
  { kind, words, input }: ShimRequest,
  variables: NodeJS.ProcessEnv,
) {
  const settings = Object.entries(variables).map(
    ([name, value = ""]) => `${name}=${shellQuoted(value)} `,
  );
  const line = settings.join("") + shellLine(words);
  if (kind !== "fed" || input === "") return line;
  const text = Buffer.from(input, "base64").toString();
  const isReadable = text.length < MAX_INPUT_READ && !text.includes("\0");
  return isReadable ? `${line} <<< ${shellQuoted(text)}` : `${line} < input`;
}

/** A variable that the line sets for another command is in this one's target too, so it may be missing. */
function keepsTarget({ target }: DelegatedCommand, asked: DelegatedCommand) {
  if (!target) return true;
  const { variables } = target;
  const filled = asked.target && {
    ...(variables && { variables }),
    ...asked.target,
  };
  return isDeepStrictEqual(target, filled);
}

/** The request as the desk reads it, if it repeats one of the line's own commands. */
async function delegatedAs(request: ShimRequest, variables: NodeJS.ProcessEnv) {
  const { cwd } = request;
  const { commands, delegated } = await fetchPlanWithFacts(job.connection, {
    command: lineOf(request, variables),
    cwd,
    workspace: withRepository(workspaceAt(cwd, job.project)),
    signs_commits: true,
  });
  const [asked] = delegated;
  if (!asked || commands.length !== 1) return undefined;
  const own = job.delegated.find(
    (one) =>
      one.name === asked.name &&
      asked.effects.every((effect) => one.effects.includes(effect)) &&
      (!one.words || isDeepStrictEqual(one.words, asked.words)) &&
      keepsTarget(one, asked),
  );
  return own && { ...own, host: asked.host };
}

/** A copy follows the links in a folder, and a script may have left one there that leads to a credential. */
function credentialSent(paths: string[], seen = new Set<string>()) {
  return paths.find((path): boolean => {
    const real = realPath(path);
    if (seen.has(real)) return false;
    seen.add(real);
    const isCredential = job.credentials.some(
      (one) => isWithin(real, one) || isWithin(one, real),
    );
    const inside = entriesIn(real)
      .filter((entry) => !entry.isFile())
      .map(({ name }) => join(real, name));
    return isCredential || credentialSent(inside, seen) !== undefined;
  });
}

/** The desk reads a path as it is written, but a script may have made it a link to a credential. */
function credentialNamed({ words, cwd }: ShimRequest): string | undefined {
  return words
    .flatMap((word) => [
      word,
      word.slice(2),
      ...word.split(/[=@,]|fileb?:\/\//),
    ])
    .filter((word) => word !== "" && word.length < 4096)
    .find((word) => {
      const path = realPath(
        resolve(cwd, word.replace(/^~/, `${process.env.HOME}`)),
      );
      return job.credentials.some((one) => isWithin(path, one));
    });
}

/** The variables that the line has set for the program. Undefined if one cannot be passed on. */
function variablesOf({ env }: ShimRequest) {
  const passed = new RegExp(job.patterns.passedVariable);
  const isHarmless = ([name, value = ""]: [string, string?]) =>
    passed.test(name) ||
    (/(?:EDITOR|PAGER)$/.test(name) && /^(?:true|:|cat|)$/.test(value));
  const changed = Object.entries(env).filter(
    ([name, value]) => process.env[name] !== value,
  );
  const configuring = new RegExp(job.patterns.configuringVariable);
  const isLost = changed.some(
    (one) => configuring.test(one[0]) && !isHarmless(one),
  );
  return isLost ? undefined : Object.fromEntries(changed.filter(isHarmless));
}

/** How to run a request, or why it must stay in the sandbox. */
async function launchFor(request: ShimRequest) {
  const { kind, words, env, cwd } = request;
  if (kind === "hook") {
    // The variables are set inside the sandbox, and anyone in it could have run this there already.
    const assignments = Object.entries(env)
      .filter(([name]) => /^GIT_(?!CONFIG_|EXEC_PATH)\w+$/.test(name))
      .map(([name, value]) => `${name}=${value}`);
    const inside = ["/usr/bin/env", ...assignments, ...words];
    return { words: [...job.confinements.closed, ...inside], env: process.env };
  }
  const [name = "", ...args] = words;
  const variables = variablesOf(request);
  const passed = Object.entries(variables ?? {}).filter(
    ([name]) => !/(?:EDITOR|PAGER)$/.test(name),
  );
  const command = await delegatedAs(request, Object.fromEntries(passed));
  const program = findProgram(name, job.trustedPath);
  const confinement = command && job.confinements[command.level];
  if (!confinement || !program) return { why: undefined };
  const decline = (why: string) => ({
    why: command.level === "checkout" ? undefined : why,
  });
  const credential =
    !command.effects.includes("secret") &&
    (command.host
      ? credentialSent(command.host.sends)
      : credentialNamed(request));
  if (credential) return decline(`${credential} leads to a credential`);
  if (!variables) return decline("the line sets a variable that configures it");

  const outside = { ...trustedEnv, ...variables };
  // These two run git as well.
  if (["git", "gh", "glab"].includes(name)) {
    const site = { ...job, args, cwd, env: trustedEnv };
    const why = whyGitIsUnsafe(site);
    if (why) return decline(why);
    Object.assign(outside, confinedHooks(site, `${shim} hook`));
  }
  return {
    words: [...confinement, program, ...args],
    env: outside,
  };
}

async function serve(socket: Socket): Promise<void> {
  const send = (reply: ShimReply) => socket.write(`${JSON.stringify(reply)}\n`);
  const lines = createInterface({ input: socket }).on("error", () => {});
  const { value: line } = await lines[Symbol.asyncIterator]().next();
  const request: ShimRequest = JSON.parse(line);
  const launch = await launchFor(request).catch((error) => ({
    why: messageOf(error),
  }));
  if ("why" in launch) {
    send({ declined: launch.why ?? true });
    return;
  }
  const absent =
    request.kind === "hook"
      ? []
      : job.absent.filter(([path]) => !entryAt(path));
  const [program = "", ...args] = launch.words;
  const { child, ended } = supervise(() =>
    spawn(program, args, { cwd: request.cwd, env: launch.env }),
  );
  socket.on("close", () => child.kill());
  child.stdin.on("error", () => {}).end(request.input, "base64");
  const forward = async (stream: "stdout" | "stderr") => {
    for await (const chunk of child[stream])
      send({ [stream]: chunk.toString("base64") });
  };
  const [{ code }] = await Promise.all([
    ended,
    forward("stdout"),
    forward("stderr"),
  ]);
  for (const [path, marker] of absent)
    if (entryAt(path)) writeFileSync(marker, "");
  send({ code });
}

// Without a listener, this signal from a command would open Node's debugger.
process.on("SIGUSR1", () => {});
writeShims();
const server = createServer((socket) => {
  socket.on("error", () => {});
  serve(socket)
    .catch(() => {})
    .finally(() => socket.end());
}).listen(socketPath);

const [program = "", ...args] = [...job.confinements.closed, ...commandWords];
const env = { ...process.env, PATH: `${shims}${delimiter}${process.env.PATH}` };
const { ended } = supervise(() =>
  spawn(program, args, { env, stdio: "inherit" }),
);
process.exitCode = (await ended).code;
server.close();
rmSync(socketFolder, { recursive: true, force: true });
