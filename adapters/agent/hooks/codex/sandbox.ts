// Codex's own sandbox kills background processes, and can hide credentials only from every command, approved
// or not. So a rule lets the runner start outside it, and the desk's sandbox takes its place.

import type { Plan } from "../../../../src/calls/plan.ts";
import { objectIn } from "../../../../src/input/json.ts";
import { entryAt } from "../../../../src/input/paths.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { entriesIn, textOfFile } from "../../sandbox/paths.ts";
import { foldersUp, workspaceAt } from "../../workspace.ts";
import type { Route } from "../coding-agent.ts";
import { byRunner } from "../routes.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, join, resolve } = process.getBuiltinModule("node:path");

const CHUNK_BYTES = 256 * 1024;
/** In the transcript's JSON, a command's output could hold this only with its quotes escaped. */
const MODE = /"sandbox_policy":\{"type":"([\w-]+)"/g;

export function codexHome(): string {
  const home = process.getBuiltinModule("node:os").homedir();
  return resolve(process.env.CODEX_HOME || join(home, ".codex"));
}

/** The mode that the user chose for the latest turn. A transcript can be very long, so it is read from its end. */
function sandboxMode(transcript: string): string | undefined {
  const size = entryAt(transcript)?.size;
  if (!size) return undefined;
  const file = fs.openSync(transcript, "r");
  const chunk = Buffer.alloc(CHUNK_BYTES + 100);
  let mode: string | undefined;
  for (let end = size; end > 0 && !mode; end -= CHUNK_BYTES) {
    const length = fs.readSync(file, chunk, {
      position: Math.max(end - CHUNK_BYTES, 0),
    });
    mode = [...chunk.toString("latin1", 0, length).matchAll(MODE)].at(-1)?.[1];
  }
  fs.closeSync(file);
  return mode;
}

/** Whether a rule of the user's own forbids one of the commands, or asks about it. */
function isStoppedByRule({ commands }: Plan): boolean {
  const folders = foldersUp(process.cwd(), workspaceAt(process.cwd()).root);
  const files = [codexHome(), ...folders.map((one) => join(one, ".codex"))]
    .map((one) => join(one, "rules"))
    .flatMap((one) => entriesIn(one).map(({ name }) => join(one, name)))
    .filter(
      (file) =>
        file.endsWith(".rules") && /forbidden|prompt/.test(textOfFile(file)),
    );
  const text = files.map(textOfFile).join("\n");
  const rules = files.flatMap((file) => ["--rules", file]);
  return commands
    .filter(([program]) => program && text.includes(basename(program)))
    .some((words) => {
      const { spawnSync } = process.getBuiltinModule("node:child_process");
      const readable = words.map((word) => word.replaceAll("\0", ""));
      const check = ["execpolicy", "check", ...rules, "--", ...readable];
      const result = objectIn(`${spawnSync("codex", check).stdout}`);
      if (!result) {
        const message =
          "`codex execpolicy check` gave no answer, so your own rules for Codex cannot be kept. Put codex on the PATH.";
        throw new Refusal("unavailable", message);
      }
      return result.decision === "forbidden" || result.decision === "prompt";
    });
}

/** A command that Codex's own rules stop is left as it is, since they would not see it inside the runner. */
export function routeOf(
  runner: string,
  plan: Plan,
  transcript = "",
): Route | undefined {
  if (isStoppedByRule(plan)) return undefined;
  return {
    ...byRunner(runner),
    isReadOnly: sandboxMode(transcript) === "read-only",
  };
}
