// Whether a call is another try at one that was denied. Shell commands are compared by what they act on.
import type { Args, Call } from "../calls/call.ts";
import { areArgumentsAlike } from "../calls/likeness.ts";
import type { Offer } from "../holds/offer.ts";
import type { Effect, Part } from "../policy/effects/effect.ts";
import { surroundingsOf } from "../policy/effects/knowledge.ts";
import { USES } from "../policy/effects/tools/uses.ts";
import type { Policy } from "../policy/policy.ts";
import { commandsOf } from "../verdict/parts-asked.ts";

const EVERYDAY: Effect[] = ["read", "edit", "run", "fetch"];
/** Words that unrelated commands share. */
const COMMON_OPERAND = /^(|\.|origin|upstream|head|latest|npm|https?)$/;
/** A package's version and extras, and a branch's full name. */
const DECORATION = /(?<=.)(\[|[<>~=]=|@[\^~v]?\d).*$|^\+|refs\/heads\//g;

/** The parts that a denial was about: not the `cd` before them or the `tail` after. */
function mainParts(policy: Policy, call: Call): Part[] {
  const around = surroundingsOf(call, policy.knowledge);
  const parts = commandsOf(call).flatMap((text) => USES.shell(text, around));
  const doingMoreThan = (mild: Effect[]) =>
    parts.filter(({ effects }) => effects.some((one) => !mild.includes(one)));
  const choices = [doingMoreThan(EVERYDAY), doingMoreThan(["read"]), parts];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** Its packages, branches, files and numbers. `pkg@1.2` is `pkg`, and `HEAD:topic` is `topic`. */
function operandsOf({ name = "", words = [] }: Part): string[] {
  const named = name.split(" ");
  return words
    .filter((word) => !named.includes(word) && !/^(-|[A-Z_]+=)/.test(word))
    .map((word) => word.toLowerCase().replace(DECORATION, ""))
    .flatMap((word) => word.split(/:|(?<=[^:])@/))
    .filter((word) => !COMMON_OPERAND.test(word));
}

function arePartsAlike(earlier: Part, part: Part): boolean {
  const [before, operands] = [operandsOf(earlier), operandsOf(part)];
  // A bare `git push` could be a push of the very branch that was denied.
  if (before.length === 0 || operands.length === 0)
    return earlier.name === part.name;
  return (
    part.effects.some((effect) => earlier.effects.includes(effect)) &&
    operands.some((operand) => before.includes(operand))
  );
}

/** Gives a test of whether `call` is like an earlier call of its tool, which had the arguments given. */
export function likenessTo(policy: Policy, call: Call, offer?: Offer) {
  const pinned = offer?.same.map(([path]) => path);
  const parts = mainParts(policy, call);
  return (args: Args): boolean => {
    const before = mainParts(policy, { ...call, args });
    if (parts.length === 0 || before.length === 0)
      return areArgumentsAlike(args, call.args, pinned);
    return before.some((one) => parts.some((part) => arePartsAlike(one, part)));
  };
}
