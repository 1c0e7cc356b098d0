// A project's own tasks and scripts cannot be seen into, so their names are taken at their word.
import { posix } from "node:path";
import { type Step, shown } from "./step.ts";
import { isKnown, type Value } from "./value.ts";

const SHIPS =
  /\b(?:(?:re|un|pre|post|auto)?(?:deploy|publish|release)|ship|rollout|promote|upload|push|provision|golive|send|broadcast|announce)\b|\b(?:tf|terraform|infra|k8s|kube|cdk|pulumi|helm)\b.*\b(?:apply|up|upgrade)\b/;
const LIVE = /\b(?:prod|production|staging|live|remote)\b/;
const DESTROYS =
  /\b(?:destroy|drop|dropdb|wipe|nuke|purge|teardown|truncate|erase|delete|rollback|resetdb)\b|\b(?:db|database|data|migrate|migrations?|schema|ecto)\b.*\b(?:reset|fresh|clean|clear|flush|load|down|refresh|replant|revert|undo)\b|\b(?:reset|flush|clear|clean)\b.*\b(?:db|database|data)\b|^(?:reset|flush)\b/;
/** A name that starts or ends like this only tries or prepares the thing that it names. */
const HARMLESS =
  /^(?:tests?|e2e|spec|bench)\b(?!.*\b(?:and|then|deploy|publish|prod|production|staging|live)\b)|^(?:build|compile|bundle|assemble)\b(?!.*\b(?:and|then|deploy|publish|push|upload)\b)|^(?:check|lint|validate|verify|typecheck|pre push)\b(?!.*\b(?:and|then)\b)|\b(?:check|lint|dry run|dryrun|release notes|status)$/;
const TEST_FILE = /^test_|[._](?:test|spec)$/;
const INSTALLS = /^(?:un|re)?install(?: (?:global|local|system|bin|cli))?$/;
const MAX_NAME = 200;
const MAX_JUDGED_ARGUMENTS = 2;

function wordsOf(name: string): string {
  return name
    .slice(0, MAX_NAME)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

export function judgeName(step: Step, name: string): void {
  const words = wordsOf(name);
  if (HARMLESS.test(words)) return;
  if (SHIPS.test(words) || LIVE.test(words)) {
    step.add(
      "ship",
      `Runs ${shown(name)}, which is named like a release or a deploy`,
    );
  }
  if (DESTROYS.test(words)) {
    step.add("destroy", `Runs ${shown(name)}, which is named like a deletion`);
  }
}

export function judgeScriptName(step: Step, path: string): void {
  const { name, dir } = posix.parse(path);
  if (TEST_FILE.test(name)) return;
  judgeName(step, name);
  const folder = posix.basename(dir);
  const isTelling =
    /^(?:deploy|release|publish)/.test(folder) && dir !== step.line.start.cwd;
  if (isTelling && !HARMLESS.test(wordsOf(name))) judgeName(step, folder);
}

export function runsTask(step: Step, task: Value): void {
  if (!isKnown(task) || task.isGlob) {
    step.cannotRead("Runs a task whose name is only known when it runs");
    return;
  }
  step.add("run");
  if (INSTALLS.test(wordsOf(task.text))) {
    step.add("install", `Runs ${shown(task)}, which may install software`);
  }
  if (/^\.{0,2}\/.|\.[a-z]{2,3}$/.test(task.text))
    judgeScriptName(step, task.text);
  else judgeName(step, task.text);
}

/** The first words given to a script are often its own subcommands: `./ops.sh deploy`. */
export function judgeArguments(step: Step, args: Value[]): void {
  const texts = args.map(({ text }) => text);
  const verbs = texts.filter((text) => /^[a-z][\w:-]*$/i.test(text));
  const first = verbs.slice(0, MAX_JUDGED_ARGUMENTS);
  if (first.length > 0) judgeName(step, first.join(" "));
  const live = texts.find((text) =>
    /^--(?:(?:env|environment|stage|target)=)?(?:prod|production|deploy|publish)$/.test(
      text,
    ),
  );
  if (live) step.add("ship", `Runs a script with ${live}`);
}
