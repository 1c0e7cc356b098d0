import type { Call } from "../calls/call.ts";
import type { Hold, Ruling } from "../calls/hold.ts";
import { scopeOf } from "../calls/scope.ts";
import { holdArgs } from "../ledger/views.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Verdict } from "../policy/verdict.ts";
import { PLATFORMS, personWithChatId, type Team } from "../team/team.ts";
import type { Desk } from "./desk.ts";

export interface Judged extends Verdict {
  /** The hash of the policy that said so. */
  policy: string;
}

export function judge({ config: { policy } }: Desk, call: Call): Judged {
  const { verdict, risk, reason, terms } = evaluate(policy, call);
  return { verdict, risk, reason, terms, policy: policy.hash };
}

export function rulingOf({ risk, reason, terms, policy }: Judged): Ruling {
  return { risk, reason, terms, policy };
}

/** A relay may name a person by their name in any case, or by a chat id. */
export function requesterNamed(team: Team, given: string | undefined) {
  const name = given?.trim();
  if (!name) return undefined;
  const person = PLATFORMS.map((platform) =>
    personWithChatId(team, platform, name),
  ).find(Boolean);
  return person?.name ?? name.toLowerCase();
}

/**
 * What a changed policy says of a stored call. If part of the call is masked the answer may be
 * wrong: an HTTP hold then waits for its agent's next request, and a queued one, which will have
 * none, takes the answer only if it is no looser.
 */
export async function rejudge(desk: Desk, hold: Hold) {
  if (hold.ruling.policy === desk.config.policy.hash) return undefined;
  const args = (await desk.ledger.get(holdArgs, hold.id)) ?? {};
  const call = { ...hold, args };
  const judged = judge(desk, call);
  if (scopeOf(call, hold.queue?.executionId) === hold.scope) return judged;
  const noLooser =
    judged.verdict === "block" ||
    (judged.terms.quorum >= hold.ruling.terms.quorum &&
      (judged.terms.approvers || !hold.ruling.terms.approvers));
  return hold.queue && noLooser ? judged : undefined;
}
