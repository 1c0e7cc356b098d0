import { chargesOf } from "../../grants/spending.ts";
import type { Charge } from "../../grants/tally.ts";
import type { Answer } from "../../holds/answer.ts";
import { stillAnswers } from "../../holds/collect.ts";
import { asOf } from "../../holds/deadlines.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { unrecordedUntil } from "../../holds/rewind.ts";
import { tallies } from "../../ledger/limit-views.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holds, scopes } from "../../ledger/views.ts";
import { type Circumstances, type Judged, judge } from "../../verdict/judge.ts";
import type { Context } from "../context.ts";
import { pausesIn } from "./draft.ts";
import { letPass } from "./pass.ts";

/** A verdict, with what the call is to be charged if it runs on it. */
export interface Weighed extends Judged {
  charges?: Charge[];
}

/**
 * Judges a call again that met a rule with limits, now with what is spent. The tallies become guards
 * of the transaction, so two calls cannot both take the last of a limit. `named` is the call's own hold.
 */
export async function weigh(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  { limited, ...judged }: Judged,
  circumstances: Circumstances,
  named?: string,
): Promise<Weighed> {
  if (!limited) return judged;
  const { call } = incoming;
  const charges = chargesOf(circumstances.policy, limited, call.args);
  const [id, read] = await Promise.all([
    named ?? tx.get(scopes, incoming.scope),
    Promise.all(
      charges.map(
        async ({ tally }) => [tally, await tx.get(tallies, tally)] as const,
      ),
    ),
  ]);
  const hold = id ? await tx.get(holds, id) : undefined;
  const { rewind } = await pausesIn(tx);
  const now = context.now();
  const isHeld =
    hold && (named || stillAnswers(asOf(hold, now), incoming, now));
  const weighed = judge(call, {
    ...circumstances,
    spending: {
      tallies: new Map(read),
      now,
      unrecordedUntil: unrecordedUntil(rewind),
    },
    heldFor: isHeld ? hold.ruling.reason : undefined,
  });
  return weighed.verdict === "allow" ? { ...weighed, charges } : weighed;
}

/** Lets a call run that is within its limits, and charges them in the same step. */
export async function passUnderLimits(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  { charges = [], ...judged }: Weighed,
): Promise<Answer> {
  const answer = await letPass(context, tx, incoming, judged);
  const call = answer.execution_id as string;
  const at = context.now();
  for (const charge of charges) {
    tx.emit({ type: "limit.spent", at, call, ...charge });
  }
  return answer;
}
