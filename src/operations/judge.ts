import type { Call } from "../calls/call.ts";
import type { Hold, Ruling } from "../calls/hold.ts";
import { tighten } from "../calls/masked-ruling.ts";
import { MASK } from "../calls/masking.ts";
import { scopeOf } from "../calls/scope.ts";
import { holdArgs } from "../ledger/views.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Verdict } from "../policy/verdict.ts";
import { isLost } from "../record/replay.ts";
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

/** Whether the policy blocks a masked call without reading any of its masks. */
function isSurelyBlocked({ config: { policy } }: Desk, call: Call): boolean {
  const { connector, action, account, requester, args } = call;
  let isBlind = [connector, action, account, requester].join().includes(MASK);
  const { verdict } = evaluate(policy, call, ({ conditions }) => {
    isBlind ||= conditions.some(({ path }) => isLost(args, path));
  });
  return verdict === "block" && !isBlind;
}

/**
 * What a changed policy says of a stored call. If part of the call is masked the answer may be
 * wrong: an HTTP hold then waits for its agent's next request, unless it is surely blocked, and a
 * queued one, which will have no such request, can only get stricter terms.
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
  if (!hold.queue)
    return isSurelyBlocked(desk, call) ? judge(desk, call) : undefined;
  return {
    ...tighten(hold.ruling, call, desk.config),
    policy: desk.config.policy.hash,
    maskedAnswers: hold.ruling.maskedAnswers,
  };
}
