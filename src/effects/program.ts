// What one program of the catalogue does with the arguments that it is given.
import {
  type Arguments,
  mayHideOption,
  roleAt,
  sortArguments,
} from "./arguments.ts";
import type { Case, Change, Entry, Role } from "./catalogue/entry.ts";
import type { Mark } from "./effect.ts";
import { worksHere } from "./files.ts";
import { carriesLocalData, hostShown, isThisMachine } from "./network.ts";
import { READER_BY_NAME } from "./readers/index.ts";
import { useAs } from "./roles.ts";
import { runsScript } from "./scripts.ts";
import { spotAt } from "./spot.ts";
import { type Step, shown } from "./step.ts";
import { judgeArguments, judgeName } from "./tasks.ts";
import { isKnown, joined, type Value } from "./value.ts";

type Use = [Role | undefined, Value];

const SWITCHED_OFF = /^(?:false|none|no|0)$/i;
const KEEPS_PROMPT = /^-(?:[ilsuqex]+|-(?:login|interactive|norc|noprofile))$/;
const GRAVE: Mark[] = ["ship", "destroy"];

function asksForHelp({ words, options, operands, rest, entry }: Arguments) {
  if (operands.length > 0 || rest) return false;
  if (options.some(({ name, option }) => name === "--help" && !option))
    return true;
  const only = words.length === 1 && !options[0]?.option && words[0]?.text;
  const hasNoUse = !entry.effect || entry.effect.includes("unknown");
  return (
    only === "--version" ||
    (hasNoUse && /^-(?:[vVh]|version)$/.test(only || ""))
  );
}

const casesFor = (cases: Case[], words: Value[]) =>
  cases.filter((one) => words.some(({ text }) => one.fits(text)));

function changesIn(args: Arguments): Change[] {
  const changes: Change[] = casesFor(args.entry.when, args.operands);
  for (const { option, value } of args.options) {
    if (!option) continue;
    const isOff = value && (SWITCHED_OFF.test(value.text) || !isKnown(value));
    // `--dry-run=false` takes nothing away.
    changes.push(
      isOff && !option.value ? { ...option, instead: undefined } : option,
    );
    if (value) changes.push(...casesFor(option.when, [value]));
  }
  const isBare = args.operands.length === 0 && !args.rest;
  if (isBare && args.entry.bare && !changes.some((one) => one.instead)) {
    changes.push(args.entry.bare);
  }
  return changes;
}

function usesIn(
  { options, operands }: Arguments,
  roles: Arguments["roles"],
): Use[] {
  const uses: Use[] = [];
  for (const { option, value } of options) {
    if (value) uses.push([option?.value, value]);
  }
  for (const [at, word] of operands.entries()) {
    uses.push([roleAt(roles, at, operands.length), word]);
  }
  return uses;
}

function filledIn(says: string | undefined, { operands, rest }: Arguments) {
  const words = rest ? [...operands, ...rest.words] : operands;
  return says
    ?.replace(/\{(\d|operands)\}/g, (_, key) =>
      shown(key === "operands" ? joined(words) : (words[key - 1] ?? "")),
    )
    .trim();
}

function addUnlisted(step: Step, { entry, operands, words }: Arguments): void {
  const [first] = operands;
  if (first && !isKnown(first)) {
    step.cannotRead(
      `Runs ${step.name} with a word that is only known when it runs`,
    );
    return;
  }
  if (first && entry.commands.size > 0) step.name += ` ${shown(first)}`;
  step.add("unknown", `Runs ${step.name}, which is not in the catalogue`);
  judgeArguments(step, words);
}

/** The effects that the catalogue states. */
function addStated(step: Step, args: Arguments, changes: Change[]): Mark[] {
  const { entry } = args;
  const stated: Mark[] = [];
  const add = (marks: Mark[] | undefined, says: string | undefined) => {
    for (const mark of marks ?? []) {
      stated.push(mark);
      step.add(mark, filledIn(says, args));
    }
  };
  for (const { effect, instead, says } of changes) {
    add(effect, says ?? entry.says);
    add(instead, says);
  }
  if (changes.some((change) => change.instead)) return stated;
  add(entry.effect, entry.says);
  const isDescribed =
    entry.effect ||
    (entry.reader && entry.commands.size === 0) ||
    entry.input ||
    args.roles ||
    args.rest;
  if (!isDescribed) addUnlisted(step, args);
  return stated;
}

function couldTurnGrave({ options }: Entry): boolean {
  return [...options.values()].some(({ effect = [], instead = [] }) =>
    [...effect, ...instead].some((mark) => GRAVE.includes(mark)),
  );
}

/** Some agents can type into a program that waits for commands, and no hook sees what they type. */
function opensPrompt(
  step: Step,
  { entry, options, operands, rest }: Arguments,
) {
  const takesSql = entry.input === "sql" || entry.reader === "sqlite";
  if (step.input || !(entry.input || takesSql)) return false;
  const [first] = rest?.words ?? operands;
  const hasWork = takesSql ? operands.length > 1 : first && first.text !== "-";
  return !hasWork && options.every(({ name }) => KEEPS_PROMPT.test(name));
}

function runRest(step: Step, { rest, program }: Arguments): void {
  const [first, ...others] = rest?.words ?? [];
  if (!rest || !first) return;
  if (rest.role === "script") runsScript(step, first, others, program);
  if (
    rest.role === "command" ||
    rest.role === "tool" ||
    rest.role === "package"
  ) {
    step.inner.command(step, rest.words, rest.role);
  }
}

export function judgeProgram(
  step: Step,
  program: string,
  top: Entry,
  words: Value[],
): void {
  const args = sortArguments(program, top, words);
  const { entry, subcommands } = args;
  step.name = [
    program,
    ...subcommands.map((one) =>
      /^[a-z:-]{1,24}$/.test(one) ? one : shown(one),
    ),
  ].join(" ");
  if (asksForHelp(args)) {
    step.add("read");
    return;
  }
  const changes = changesIn(args);
  const roles = changes.findLast((one) => one.operands)?.operands ?? args.roles;
  const uses = usesIn(args, roles);
  for (const [role, word] of uses) {
    if (role === "folder") step.spot = spotAt(word, step.spot, step.line);
  }
  const far = uses.find(
    ([role, word]) => role === "host" && !isThisMachine(word),
  );
  const remote = far && (entry.remote ?? top.remote);
  if (remote)
    changes.push({
      ...remote,
      says: remote.says ?? `Acts on ${hostShown(far[1])}`,
    });

  const stated = addStated(step, args, changes);
  const [text, ...positional] = args.operands;
  for (const [role, word] of uses) {
    if (role === "shell" && word === text)
      step.inner.shell(step, word, positional.slice(1));
    else useAs(step, role, word);
  }
  for (const word of args.passedOver) judgeName(step, word.text);
  const takesInput = !args.rest && !uses.some(([role]) => role === entry.input);
  if (
    entry.input &&
    takesInput &&
    step.input &&
    !changes.some((one) => one.instead)
  )
    useAs(step, entry.input, step.input);
  if (takesInput && opensPrompt(step, args))
    step.cannotRead(`Opens ${step.name}, to run what is typed into it later`);
  for (const name of new Set([top.reader, entry.reader])) {
    if (name) READER_BY_NAME[name](step, args);
  }
  // xargs adds words to its command, which its reader knows of.
  if (entry.reader !== "xargs") runRest(step, args);

  if (mayHideOption(args) && couldTurnGrave(entry)) {
    step.cannotRead(
      `Gives ${step.name} a word that is only known when it runs`,
    );
  }
  const sent =
    step.has("fetch") &&
    words.find((word) => carriesLocalData(word) && word.text.includes("://"));
  if (sent) step.add("outside", `Sends local data to ${hostShown(sent)}`);
  for (const [role, file] of step.has("share") ? uses : []) {
    if (role !== "reads" || step.placesOf(file.text)[0] !== "outside") continue;
    step.add("outside", `Posts ${shown(file)}, from outside the project`);
  }
  const runsTask = uses.some(([role]) => role === "task");
  if (runsTask || stated.includes("edit") || stated.includes("run"))
    worksHere(step);
  const isWrapper = args.rest || uses.some(([role]) => role === "shell");
  if (!isWrapper) step.add("read");
}
