import { shippedCatalogue } from "./catalogue/shipped.ts";
import type { CallContext } from "./context.ts";
import { type Part, PLAIN_WORDS } from "./effect.ts";
import { resolved } from "./place.ts";
import { guardPosts } from "./posts.ts";
import { Walker } from "./shell/walk.ts";
import type { Line } from "./step.ts";
import { GAP } from "./value.ts";

const MAX_COMMAND_LENGTH = 64 * 1024;

/** Loops, functions and variables can grow without end, so the work on a line is limited, in characters. */
const LEAST_WORK = 200_000;
const WORK_PER_CHARACTER = 16;

const unreadable = (why: string): Part => ({
  effects: ["unknown"],
  says: { unknown: why },
  touchesGate: false,
});

function lineFor(command: string, around: CallContext): Line {
  let left = LEAST_WORK + WORK_PER_CHARACTER * command.length;
  return {
    around,
    catalogue: around.catalogue ?? shippedCatalogue(),
    start: { cwd: resolved(".", around), branch: around.workspace?.branch },
    steps: [],
    written: new Map(),
    made: new Set(),
    spend(work) {
      left -= work;
      if (left < 0) throw new RangeError("too much work");
    },
  };
}

function read(command: string, around: CallContext): Part[] {
  if (command.length > MAX_COMMAND_LENGTH) {
    return [
      unreadable(`Is too long to read: over ${MAX_COMMAND_LENGTH / 1024} KB`),
    ];
  }
  if (command.includes(GAP)) {
    return [unreadable("Cannot be read, since it holds a null character")];
  }
  const line = lineFor(command, around);
  const parts = new Map<string, Part>();
  try {
    new Walker(line).read(command);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    parts.set("", unreadable("Nests or repeats too much to be read"));
  }
  guardPosts(line);
  for (const step of line.steps) {
    const part = step.toPart();
    if (part)
      parts.set(
        [part.name, part.words, ...Object.values(part.says)].join(GAP),
        part,
      );
  }
  if (parts.size > 0) return [...parts.values()];
  return [
    { effects: ["read"], says: { read: PLAIN_WORDS.read }, touchesGate: false },
  ];
}

let latest: { key: unknown[]; parts: Part[] } | undefined;

/** What each command of a line does. Rule after rule asks about the same line, so the latest is kept. */
export function effectsOf(command: string, around: CallContext): Part[] {
  const { cwd, workspace, catalogue, protectedBranches } = around;
  const key = [
    command,
    cwd,
    workspace?.root,
    workspace?.home,
    workspace?.branch,
    catalogue,
    protectedBranches,
  ];
  if (!latest?.key.every((one, at) => one === key[at])) {
    latest = { key, parts: read(command, around) };
  }
  return latest.parts;
}
