// The way in for shell commands: gives the effects of each command of a line.
import { GAP } from "../shell/value.ts";
import { type Command, Line, shown } from "./commands/command.ts";
import { isWorkingOutside } from "./commands/files.ts";
import { follow } from "./commands/follow.ts";
import { carriesLocalData } from "./commands/network.ts";
import type { CallContext } from "./context.ts";
import { type Part, part } from "./effect.ts";
import { reachesHost, readHost } from "./targets/host.ts";
import { type ReadShell, readJob } from "./targets/remote.ts";

const MAX_LENGTH = 64 * 1024;

function outsideSource(command: Command): string | undefined {
  if (command.outsideFile) return shown(command.outsideFile);
  const readsFolder = command.onlyReads && isWorkingOutside(command);
  return readsFolder ? shown(command.location.cwd) : undefined;
}

const takesLocalData = ({ readsFile, input, assignments, words }: Command) =>
  readsFile ||
  [input, ...assignments, ...words].some((one) => one && carriesLocalData(one));

/**
 * A comment, a pull request or a copy to a host can publish what its line read outside the project.
 * Data is not traced through pipes, variables and files, so any such read in the line counts.
 */
function checkPosts({ commands }: Line): void {
  const posts = commands.filter(
    (one) => (one.has("share") || one.host) && takesLocalData(one),
  );
  const source = posts.length > 0 && commands.map(outsideSource).find(Boolean);
  if (!source) return;
  const what = source === "…" ? "a file that may be" : `${source}, from`;
  for (const post of posts) {
    post.add("outside", `May post ${what} outside the project`);
    post.host = undefined;
  }
}

/** Follows the line, and what it has other machines run. */
function followAll(text: string, line: Line): Line {
  follow(text, line);
  const read: ReadShell = (remote, context) =>
    followAll(remote, new Line(remote, context, "effects", line));
  for (const command of line.commands) {
    if (reachesHost(command)) command.host = readHost(command, read);
    else if (command.has("ship")) readJob(command, read);
  }
  return line;
}

function whyUnreadable(text: string): string | undefined {
  if (text.length > MAX_LENGTH)
    return `Is too long to read: over ${MAX_LENGTH / 1024} KB`;
  if (text.includes(GAP))
    return "Cannot be read, since it holds a null character";
  return undefined;
}

/** Follows the line, and gives what was found out about it, and the effects of each command. */
export function readLine(text: string, context: CallContext) {
  const line = new Line(text, context, "effects");
  const why = whyUnreadable(text);
  if (why) return { line, parts: [part("unknown", why)], isWhole: false };
  const distinct = new Map<string, Part>();
  try {
    followAll(text, line);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    distinct.set("", part("unknown", "Nests or repeats too much to be read"));
  }
  checkPosts(line);
  for (const command of line.commands) {
    const one = command.toPart();
    if (!one) continue;
    const key = [one.name, one.words, ...Object.values(one.says)].join(GAP);
    distinct.set(`${one.isUnlisted} ${key}`, one);
  }
  const parts = distinct.size > 0 ? [...distinct.values()] : [part("read")];
  return { line, parts, isWhole: !distinct.has("") };
}

let latest: { key: unknown[]; parts: Part[] } | undefined;

/** Several rules in a row ask about the same line, so the latest result is cached. */
export function effectsOf(text: string, context: CallContext): Part[] {
  const { cwd, workspace, catalogue, protectedBranches } = context;
  const key = [text, cwd, workspace, catalogue, protectedBranches];
  if (!latest?.key.every((one, at) => one === key[at])) {
    latest = { key, parts: readLine(text, context).parts };
  }
  return latest.parts;
}
