// Finds the parts of a call that the policy asks about, so that a grant covers only those. For a
// commit followed by a push, that may be just the push.

import { valuesAt } from "../../calls/arguments-at.ts";
import type { Call } from "../../calls/call.ts";
import { contextOf } from "../../effects/context.ts";
import { type Part, PLAIN_WORDS } from "../../effects/effect.ts";
import {
  type TargetedPart,
  targetedParts,
} from "../../effects/targets/action.ts";
import { foldersOf } from "../../effects/targets/folder.ts";
import { partsOfCall } from "../../effects/tools/call.ts";
import { BUILT_IN } from "../../effects/tools/data.ts";
import { USES } from "../../effects/tools/uses.ts";
import type { HeldPart } from "../../grants/commands.ts";
import type { Json } from "../../input/json.ts";
import { evaluate } from "../../policy/evaluate.ts";
import { type Condition, testCondition } from "../../policy/match/condition.ts";
import {
  answerFor,
  type Trait,
  traitsOfParts,
} from "../../policy/match/traits.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import type { Reason } from "../../policy/verdict.ts";
import { shellQuoted } from "../../text/shell-quote.ts";

const COMMAND_KEY = /^(?:command|cmd)s?$/i;
const CODE_KEY = /^(?:code|script|source|expression|function|js|python)$/i;

/** An argument with the parts that it runs. An empty `arg` stands for the whole call. */
interface Source {
  arg: string;
  /** Absent if the argument is not text. */
  parts?: TargetedPart[];
}

export interface PartsAsked {
  /** The arguments that were read to find the parts. */
  args: string[];
  /** Absent unless the call runs a shell command, or changes files in another checkout. */
  commands?: HeldPart[];
  /** The call's other effects, if the policy has conditions on effects. */
  effects: string[];
}

const isOnEffects = ({ traits }: Condition) => traits?.key === "effect";
const isUnknown = ({ effects }: Part) => effects.includes("unknown");
const isTexts = (values: Json[]) =>
  values.every((one) => typeof one === "string");

/** The texts at a dot path. A list is read as the words of one command. Undefined if a value is anything else. */
function textsAt(call: Call, arg: string): string[] | undefined {
  const texts = (valuesAt(call.args, [arg]) ?? []).map(([, value]) =>
    Array.isArray(value) && isTexts(value)
      ? value.map(shellQuoted).join(" ")
      : value,
  );
  return isTexts(texts) ? texts : undefined;
}

const commandKeysOf = ({ args }: Call) =>
  Object.keys(args).filter((key) => COMMAND_KEY.test(key));

/** An agent's tool for patches may call its argument `command`. */
const takesPatch = ({ connector, action }: Call) =>
  BUILT_IN.get(connector.toLowerCase())?.get(action.toLowerCase())?.args
    ?.command === "patches";

/** The shell commands among a call's arguments. */
export function commandsOf(call: Call): string[] {
  return commandKeysOf(call).flatMap((key) => textsAt(call, key) ?? []);
}

/** False if the call has an unknown effect because of its arguments. A tool that is unknown only by name is fine. */
function isReadable(policy: Policy, call: Call, parts: Part[], same: string[]) {
  const unknown = parts.filter(isUnknown);
  if (unknown.length === 0) return true;
  const takesCode = Object.keys(call.args).some(
    (key) => CODE_KEY.test(key) && !same.includes(key),
  );
  const byName = partsOfCall({ ...call, args: {} }, policy.effectSettings);
  const isByName = ({ says }: Part) =>
    says.unknown !== PLAIN_WORDS.unknown &&
    byName.some((one) => one.says.unknown === says.unknown);
  return !takesCode && unknown.every(isByName);
}

/** The verdict that the call would get if `trait` were the only effect of `arg`. Every limit counts as spent. */
function verdictAlone(policy: Policy, call: Call, arg: string, trait: Trait) {
  const answerOf = (condition: Condition) => {
    const { negate, traits: { listed = [] } = {} } = condition;
    if (!isOnEffects(condition) || ![arg, ""].includes(condition.arg)) {
      return testCondition(condition, call);
    }
    const test = () => answerFor([trait], listed, negate);
    return testCondition({ ...condition, test }, call);
  };
  return evaluate(policy, call, { answerOf, excessOf: () => "it has a limit" });
}

/** Undefined if a part cannot be read, or if anything but the `asking` rule would hold one. */
export function partsAsked(
  policy: Policy,
  rules: Rule[],
  asking: Rule,
  call: Call,
): PartsAsked | undefined {
  const conditions = rules.flatMap((rule) => rule.conditions);
  const around = contextOf(call, policy.effectSettings);
  const argsRead = (kind: string) =>
    conditions
      .filter(({ kinds }) => kinds.includes(kind))
      .map(({ arg }) => arg);
  const read = (partsOf: typeof targetedParts, args: string[]) =>
    [...new Set(args)].map((arg) => ({
      arg,
      parts: textsAt(call, arg)?.flatMap((text) => partsOf(text, around)),
    }));
  const shellArgs = [...commandKeysOf(call), ...argsRead("shell")];
  const shell = read(targetedParts, takesPatch(call) ? [] : shellArgs);
  const sql = read(USES.sql, argsRead("sql"));
  if (shell.some(({ parts }) => !parts)) return undefined;
  if (sql.some(({ parts }) => !parts || parts.some(isUnknown)))
    return undefined;

  // Parts with a name belong to a shell command, and were read above.
  const runsCommands = shell.some(({ parts }) => parts?.length);
  const whole = conditions.some(({ arg }) => arg === "")
    ? partsOfCall(call, policy.effectSettings).filter(
        ({ name }) => !name || !runsCommands,
      )
    : [];
  if (!isReadable(policy, call, whole, asking.grant?.same ?? [])) {
    return undefined;
  }

  const heldParts = ({ arg, parts = [] }: Source) =>
    parts.flatMap((part) => {
      const stopped = traitsOfParts([part])
        .map((trait) => ({ trait, ...verdictAlone(policy, call, arg, trait) }))
        .filter(({ verdict }) => verdict !== "allow");
      const held = stopped.map(({ trait }) => trait.word);
      const reasons = stopped.map(({ reason }) => reason);
      return held.length > 0 ? { part, held, reasons } : [];
    });
  const withFolders = ({ outsidePath: path, ...part }: Part): TargetedPart => ({
    ...part,
    folders: path ? foldersOf([{ path }], around) : undefined,
  });
  const asWhole = { arg: "", parts: whole.map(withFolders) };
  const commands = shell.flatMap(heldParts);
  const others = [...sql, asWhole].flatMap(heldParts);
  const isAskingRule = ({ line, rule }: Reason) =>
    line === asking.reason.line && rule === asking.reason.rule;
  const reasons = [...commands, ...others].flatMap((one) => one.reasons);
  if (!reasons.every(isAskingRule)) return undefined;

  const inFolders = others.filter(({ part }) => part.folders);
  const rest = others.filter(({ part }) => !part.folders);
  const hasActions = runsCommands || inFolders.length > 0;
  return {
    args: ["", ...[...shell, ...sql].map(({ arg }) => arg)],
    commands: hasActions ? [...commands, ...inFolders] : undefined,
    effects: [...new Set(rest.flatMap(({ part }) => part.effects))].sort(),
  };
}
