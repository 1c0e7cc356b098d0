import canonicalize from "canonicalize";
import type { Field } from "../../input/yaml-field.ts";
import { shortHash } from "../../text/hash.ts";
import { DAY } from "../../time/duration.ts";
import type { GrantTerms, Rule } from "../policy.ts";

const LONGEST = 365 * DAY;

function readPath(field: Field): string {
  const path = field.word();
  if (path.split(".").every((key) => /^[^\s,*]+$/.test(key))) return path;
  throw field.wrong("Name arguments one by one, as in [to, message.subject].");
}

/** `whole` is the rule as written, so that any edit of it ends its grants. */
export function readGrant(
  field: Field | undefined,
  whole: Field,
  rule: Pick<Rule, "verdict" | "prefix" | "terms">,
): GrantTerms | undefined {
  if (!field) return undefined;
  if (rule.verdict !== "ask") {
    throw field.refusal(
      "grant is only for a rule that asks. Remove it, or make the action require_approval.",
    );
  }
  if (rule.terms.quorum > 1) {
    throw field.refusal(
      "a rule with a quorum cannot offer a grant, which one person makes. Remove grant or quorum.",
    );
  }
  const keys = field.isMap ? field.keys(["up_to", "same", "calls"]) : {};
  if (!keys.up_to) {
    throw field.refusal("grant needs up_to. Write it as { up_to: 8h }.");
  }
  const upTo = keys.up_to.duration();
  if (upTo <= 0 || upTo > LONGEST) {
    throw keys.up_to.wrong("Use a time above zero, and of at most 365d.");
  }
  if (keys.same?.isEmpty) {
    throw keys.same.refusal(
      "same has nothing under it. Name an argument, or remove the key.",
    );
  }
  const same = keys.same?.isList ? keys.same.list() : keys.same?.oneOrMore();
  return {
    rule: shortHash(rule.prefix + canonicalize(whole.json())),
    upTo,
    span: keys.up_to.word().replaceAll(" ", ""),
    calls: keys.calls?.count(),
    same: [...new Set(same?.map(readPath))],
  };
}
