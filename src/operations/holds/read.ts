// Reads holds and allowed calls for cards, pages and the API. Nothing here changes or uses a hold.

import { withEdits } from "../../calls/edit.ts";
import { approversToShow } from "../../holds/addressees.ts";
import { type AllowedCall, grantMakersOf } from "../../holds/allowed-call.ts";
import { urlOf } from "../../holds/answer.ts";
import { asOf } from "../../holds/deadlines.ts";
import { hasSameReaders, maySee } from "../../holds/deciders.ts";
import { type Hold, isOpen } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { whyNotUndoable } from "../../holds/votes.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import {
  allowedCalls,
  executionKey,
  executions,
  holdArgs,
  holds,
  scopes,
} from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, proofOf } from "../../team/actor.ts";
import { isManager, type Team } from "../../team/team.ts";
import { ownsCall } from "../../team/tokens.ts";
import { linksIn } from "../../text/links.ts";
import { type Agent, asAgent, identify } from "../access/identify.ts";
import { readOpenHolds, readTeam } from "../access/in-force.ts";
import { guestOf, teamSeenBy } from "../access/members.ts";
import type { Context } from "../context.ts";
import { viewOffer } from "./offers.ts";
import { noSuchHold } from "./writer.ts";

/**
 * A card quotes an earlier rejection only if all its readers may see that hold too. Otherwise it
 * says only that there was one.
 */
async function withRejectionShown(
  { ledger, config, url }: Context,
  hold: Hold,
): Promise<Pick<HoldView, "hold" | "denied">> {
  const { hold: id, at = 0, differs, how } = hold.earlierDenial ?? {};
  if (!id) return { hold };
  const earlier = await ledger.get(ifReadable(holds), id);
  if (!earlier || !hasSameReaders(earlier, hold, config.team))
    return { hold: { ...hold, earlierDenial: { at, differs, how } } };
  if (hold.state.status !== "pending") return { hold };
  const args = differs && (await ledger.get(ifReadable(holdArgs), id));
  return { hold, denied: { url: urlOf(url, id), args } };
}

async function viewOf(
  context: Context,
  stored: Hold,
  person?: string,
): Promise<HoldView> {
  const [args = {}, latest, offered, team] = await Promise.all([
    context.ledger.get(holdArgs, stored.id),
    context.ledger.get(scopes, stored.scope),
    viewOffer(context, stored, person),
    readTeam(context),
  ]);
  const now = context.now();
  const { hold, denied } = await withRejectionShown(context, asOf(stored, now));
  const shown = withEdits(args, hold.edited?.edits);
  const words = [shown, hold.summary, hold.context, hold.queue?.url];
  return {
    hold,
    args: shown,
    links: linksIn(words, context.config.team.links),
    ...approversToShow([hold], team, now),
    url: urlOf(context.url, hold.id),
    denied,
    undoable: !whyNotUndoable(hold, latest === hold.id, now),
    offered,
  };
}

/** For the desk's own use, such as drawing a card. It does not check who is asking. */
export async function viewHold(context: Context, id: string) {
  const hold = await context.ledger.get(holds, id);
  return hold && viewOf(context, hold);
}

/** An agent may name a job by the execution id that it gave it on the queue. This gives the desk's id for either. */
export async function storedIdOf(context: Context, agent: Agent, id: string) {
  const key = executionKey(agent.name, id);
  return (await context.ledger.get(ifReadable(executions), key)) ?? id;
}

export async function findOwnHold(context: Context, agent: Agent, id: string) {
  const stored = await storedIdOf(context, agent, id);
  const hold = await context.ledger.get(holds, stored);
  if (hold && ownsCall(agent, hold)) return hold;
  throw noSuchHold();
}

/** Reads a hold for its agent, its requester, someone who may decide it, or a manager. */
export function readHold(context: Context, actor: Actor, id: string) {
  return context.ledger.read<HoldView>(async (records) => {
    const guest = guestOf(context, actor);
    const caller = guest
      ? ({ kind: "person", name: guest.name } as const)
      : await identify(context, actor);
    if (caller.kind === "agent")
      return viewOf(context, await findOwnHold(context, caller, id));
    const { name } = caller;
    const hold = await records.get(holds, id);
    if (!hold) throw noSuchHold();
    const reader = { person: name, ...proofOf(actor), at: context.now() };
    const team = await teamSeenBy(context, reader, [hold]);
    if (maySee(hold, team, name, reader.at))
      return { ...(await viewOf(context, hold, name)), team };
    throw new Refusal(
      "forbidden",
      "You may not decide this call, or see it here.",
    );
  });
}

/** An agent's holds that are pending, or approved but not yet used. */
export async function listOwnHolds(context: Context, actor: Actor) {
  const agent = await asAgent(context, actor);
  return (await readOpenHolds(context, agent.name))
    .filter((hold) => ownsCall(agent, hold))
    .map((hold) => asOf(hold, context.now()))
    .filter(isOpen);
}

/** Undefined unless the id names an allowed call that the actor may see. */
export async function readAllowedCall(
  context: Context,
  actor: Actor,
  id: string,
) {
  const { ledger } = context;
  const caller = await identify(context, actor);
  const stored =
    caller.kind === "agent" ? await storedIdOf(context, caller, id) : id;
  const call = await ledger.get(allowedCalls, stored);
  if (!call || !maySeeAllowed(call, context.config.team, caller))
    return undefined;
  const args = (await ledger.get(holdArgs, stored)) ?? {};
  const links = linksIn([args, call.context], context.config.team.links);
  return { call, args, links };
}

/** Reads whichever the id names, a hold or an allowed call, with its masked arguments. */
export async function readCall(context: Context, actor: Actor, id: string) {
  const allowed = await readAllowedCall(context, actor, id);
  if (allowed) return allowed;
  const { hold, args } = await readHold(context, actor, id);
  return { call: hold, args };
}

/** An allowed call is shown to its agent, its requester, the maker of its grant and the managers. */
function maySeeAllowed(
  call: AllowedCall,
  team: Team,
  caller: Agent | { kind: "person"; name: string },
) {
  if (caller.kind === "agent") return ownsCall(caller, call);
  return (
    isManager(team, caller.name) ||
    [call.requester, ...grantMakersOf(call)].includes(caller.name)
  );
}
