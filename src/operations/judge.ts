import type { Call } from "../calls/call.ts";
import type { Hold, Ruling } from "../calls/hold.ts";
import { tighten } from "../calls/masked-ruling.ts";
import { scopeOf } from "../calls/scope.ts";
import { holdArgs } from "../ledger/views.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Verdict } from "../policy/verdict.ts";
import { PLATFORMS, personWithChatId, type Team } from "../team/team.ts";
import type { Desk } from "./desk.ts";

export interface Judged extends Verdict, Pick<Ruling, "maskedAnswers"> {
  /** The hash of the policy that said so. */
  policy: string;
}

export function judge({ config: { policy } }: Desk, call: Call): Judged {
  const { verdict, risk, reason, terms } = evaluate(policy, call);
  return { verdict, risk, reason, terms, policy: policy.hash };
}

export function rulingOf(judged: Judged): Ruling {
  const { risk, reason, terms, policy, maskedAnswers } = judged;
  return { risk, reason, terms, policy, maskedAnswers };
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
 * none, can only get stricter terms.
 */
export async function rejudge(
  desk: Desk,
  hold: Hold,
): Promise<Judged | undefined> {
  if (hold.ruling.policy === desk.config.policy.hash) return undefined;
  const args = (await desk.ledger.get(holdArgs, hold.id)) ?? {};
  const call = { ...hold, args };
  if (scopeOf(call, hold.queue?.executionId) === hold.scope) {
    return judge(desk, call);
  }
  if (!hold.queue) return undefined;
  return {
    ...tighten(hold.ruling, call, desk.config),
    policy: desk.config.policy.hash,
    maskedAnswers: hold.ruling.maskedAnswers,
  };
}
