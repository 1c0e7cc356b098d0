// "Always": a manager approves a held call, and adds the rules that cover calls like it to the policy file.

import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { alwaysRulesOf } from "../../grants/always.ts";
import type { OfferView } from "../../holds/offer.ts";
import { isWithin, realPath } from "../../input/paths.ts";
import { shippedPolicy } from "../../input/shipped.ts";
import { textOfAlways, withAlways } from "../../policy/file/always.ts";
import { parsePolicy } from "../../policy/file/load.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { isManager } from "../../team/team.ts";
import type { Context } from "../context.ts";

/** A longer rule would not fit in one chat message. */
const MAX_RULE_LENGTH = 2000;

/** The policy in force, unless it is one of the package's own files, which an upgrade would replace. */
function ownPolicyPath({ teamFile, config }: Context): string | undefined {
  if (!teamFile || !config.policyPath) return undefined;
  const path = resolve(dirname(teamFile), config.policyPath);
  const shipped = realPath(shippedPolicy(""));
  // In a clone that has its team file in it, the policies are the user's to edit.
  const isClone = realPath(dirname(teamFile)) === dirname(shipped);
  return isWithin(realPath(path), shipped) && !isClone ? undefined : path;
}

/** What "Always" would add for this person or, as a string, why they cannot choose it. */
export function alwaysFor(context: Context, view: OfferView, person: string) {
  const { team, policy } = context.config;
  if (!isManager(team, person)) return "only a manager may change the policy";
  const path = ownPolicyPath(context);
  if (!path)
    return `${policy.file} is one of the desk's own files. Copy it, and name the copy in the team file`;
  const rules = alwaysRulesOf(view, view.offer, person);
  const rule = rules && textOfAlways(rules);
  if (!rule || rule.length > MAX_RULE_LENGTH)
    return "its rule is too long to be shown whole";
  return { path, file: policy.file, rule };
}

type Addition = Exclude<ReturnType<typeof alwaysFor>, string>;

/**
 * Adds the rule to the file, or with `isTrial` only checks that it could. The file is changed in
 * place, so that it keeps its owner, its links and a container's mount of it. It only grows.
 */
export function addToPolicy(
  { path, file, rule }: Addition,
  { isTrial = false } = {},
): void {
  let handle: number | undefined;
  try {
    handle = openSync(path, "r+");
    const before = readFileSync(handle);
    const text = before.toString();
    if (!Buffer.from(text).equals(before)) throw new Error("it is not UTF-8");
    const extended = withAlways(text, rule, file);
    parsePolicy(extended, file);
    const after = Buffer.from(extended);
    let at = 0;
    while (at < before.length && before[at] === after[at]) at++;
    while (!isTrial && at < after.length)
      at += writeSync(handle, after, at, after.length - at, at);
  } catch (error) {
    const outcome = isTrial
      ? "Nothing was approved."
      : "The call itself was approved.";
    const why = messageOf(error).replace(/\.$/, "");
    throw new Refusal(
      "conflict",
      `The rule cannot be added to ${file}: ${why}. ${outcome}`,
    );
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}
