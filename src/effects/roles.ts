import type { Role } from "./catalogue/entry.ts";
import { runsCode } from "./code.ts";
import { mayRead, reads, removes, sends, wipes, writes } from "./files.ts";
import { fetches } from "./network.ts";
import { runsSql } from "./readers/database.ts";
import { runsScript } from "./scripts.ts";
import type { Step } from "./step.ts";
import { runsTask } from "./tasks.ts";
import type { Value } from "./value.ts";
import { assignmentIn, setsVariable } from "./variables.ts";

function runsTaskOrSets(step: Step, word: Value): void {
  const setting = assignmentIn(word);
  if (setting) setsVariable(step, ...setting);
  else runsTask(step, word);
  // make and its kin paste a variable into the shell text of their recipes.
  if (setting && /[;&`>]|\$\(/.test(word.text)) {
    step.cannotRead("Gives a task a variable that can run any command");
  }
}

/** The other roles bear on the command as a whole, and are judged with it. */
const USES: Partial<Record<Role, (step: Step, word: Value) => void>> = {
  reads,
  writes,
  removes,
  wipes,
  sends,
  url: fetches,
  script: (step, word) => runsScript(step, word, [], step.name),
  task: runsTaskOrSets,
  sql: runsSql,
  shell: (step, word) => step.inner.shell(step, word, []),
  code: runsCode,
};

/** Judges a word by what its program does with it. */
export function useAs(step: Step, role: Role | undefined, word: Value): void {
  (role ? USES[role] : mayRead)?.(step, word);
}
