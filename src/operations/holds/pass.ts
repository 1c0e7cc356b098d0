import type { Args } from "../../calls/call.ts";
import { maskAbout } from "../../calls/masking.ts";
import type { OutcomeReport } from "../../calls/request.ts";
import {
  evolvePass,
  grantersOfPass,
  type Pass,
  statusOfPass,
} from "../../holds/pass.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import { holdArgs, passes } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { ownsCall } from "../../team/tokens.ts";
import { asAgent, identify } from "../access/identify.ts";
import type { Context } from "../context.ts";

/** For its agent, its requester, whoever granted it, and the managers. */
export async function readPass(
  context: Context,
  actor: Actor,
  id: string,
): Promise<{ pass: Pass; args?: Args } | undefined> {
  const pass = await context.ledger.get(passes, id);
  if (!pass) return undefined;
  const caller = await identify(context, actor);
  const { name } = caller;
  const maySee =
    caller.kind === "agent"
      ? ownsCall(caller, pass)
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
    if (!pass || !ownsCall(agent, pass)) return undefined;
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
      detail: maskAbout(detail, await tx.get(ifReadable(holdArgs), id)),
    } as const;
    tx.emit(event);
    return evolvePass(pass, event);
  });
}
