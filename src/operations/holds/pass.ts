import type { Args } from "../../calls/call.ts";
import { maskArgs, maskNames, maskOptional } from "../../calls/masking.ts";
import type { OutcomeReport } from "../../calls/request.ts";
import type { Answer } from "../../holds/answer.ts";
import type { IncomingCall } from "../../holds/open.ts";
import {
  answerOfPass,
  evolvePass,
  grantersOfPass,
  isRepeatable,
  type Pass,
  statusOfPass,
} from "../../holds/pass.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holdArgs, passes, passKeys } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import type { Judged } from "../../verdict/judge.ts";
import { asAgent, identify } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { pausesIn } from "./draft.ts";
import { newCallId } from "./open.ts";

/** Lets a call run, on the record. `under` is what it ran under. */
export async function letPass(
  context: Context,
  tx: Transaction,
  { call, scope, session, key }: IncomingCall,
  { risk, reason, policy }: Judged,
  under: Pick<Pass, "grants"> = {},
): Promise<Answer> {
  const pausesSeen = (await pausesIn(tx)).made;
  const at = context.now();
  const pass: Pass = {
    id: newCallId(),
    at,
    scope,
    ...maskNames(call),
    session: maskOptional(session),
    ruling: { risk, reason, policy },
    key,
    pausesSeen,
    ...under,
  };
  tx.emit({ type: "call.passed", at, pass, args: maskArgs(call.args) });
  return answerOfPass(pass);
}

/** Gives a yes again. The event makes it a release, as the first was. */
export function repeat(context: Context, tx: Transaction, yes: Answer): Answer {
  const id = yes.execution_id as string;
  tx.emit({ type: "call.repeated", at: context.now(), id });
  return yes;
}

/** The pass that this same request already got. Answering with it again counts nothing twice. */
export async function earlierPass(
  context: Context,
  tx: Transaction,
  { key }: IncomingCall,
): Promise<Pass | undefined> {
  const id = key && (await tx.get(passKeys, key));
  const pass = id && (await tx.get(passes, id));
  if (!pass) return undefined;
  return isRepeatable(pass, await pausesIn(tx), context.now())
    ? pass
    : undefined;
}

/** For its agent, its requester, whoever granted it, and the managers. */
export async function readPass(
  context: Context,
  actor: Actor,
  id: string,
): Promise<{ pass: Pass; args?: Args } | undefined> {
  const pass = await context.ledger.get(passes, id);
  if (!pass) return undefined;
  const { kind, name } = await identify(context, actor);
  const maySee =
    kind === "agent"
      ? name === pass.agent
      : isManager(context.config.team, name) ||
        [pass.requester, ...grantersOfPass(pass)].includes(name);
  if (!maySee) return undefined;
  return { pass, args: await context.ledger.get(holdArgs, id) };
}

/** Undefined if the agent has no pass of that id. */
export function reportPass(
  context: Context,
  actor: Actor,
  id: string,
  { ok, detail }: OutcomeReport,
): Promise<Pass | undefined> {
  return context.ledger.transact(async (tx) => {
    const [agent, pass] = await Promise.all([
      asAgent(context, actor, tx),
      tx.get(passes, id),
    ]);
    if (pass?.agent !== agent.name) return undefined;
    if (pass.outcome?.ok === ok) return pass;
    if (pass.outcome) {
      return new Refusal(
        "conflict",
        `This call has ${statusOfPass(pass)}. An outcome is reported once.`,
      );
    }
    const event = {
      type: "call.reported",
      at: context.now(),
      id,
      ok,
      detail: maskOptional(detail),
    } as const;
    tx.emit(event);
    return evolvePass(pass, event);
  });
}
