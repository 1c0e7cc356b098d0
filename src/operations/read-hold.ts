import { urlOf } from "../calls/answer.ts";
import { asOf } from "../calls/deadlines.ts";
import type { Hold } from "../calls/hold.ts";
import type { HoldView } from "../calls/hold-view.ts";
import { isOpen } from "../calls/recount.ts";
import { barToUndo } from "../calls/votes.ts";
import {
  executionKey,
  executions,
  holdArgs,
  holds,
  holdsOf,
  scopes,
} from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import { approversOf, maySee } from "../team/authority.ts";
import type { Desk } from "./desk.ts";
import { noSuchHold } from "./hold-draft.ts";
import { asAgent, identify } from "./identify.ts";

async function viewOf(desk: Desk, stored: Hold): Promise<HoldView> {
  const [args = {}, latest] = await Promise.all([
    desk.ledger.get(holdArgs, stored.id),
    desk.ledger.get(scopes, stored.scope),
  ]);
  const now = desk.now();
  const hold = asOf(stored, now);
  const { team } = desk.config;
  return {
    hold,
    args,
    deciders: approversOf(hold, team, now).flatMap(
      (name) => team.people.get(name) ?? [],
    ),
    url: urlOf(desk.url, hold.id),
    undoable: !barToUndo(hold, latest === hold.id, now),
  };
}

/** For the product's own use, such as a card: it checks nobody's authority. */
export async function viewHold(desk: Desk, id: string) {
  const hold = await desk.ledger.get(holds, id);
  return hold && viewOf(desk, hold);
}

/** An agent's own hold, by our id or by the execution id it gave on the queue. */
export async function ownHold(desk: Desk, agent: string, id: string) {
  const queued = await desk.ledger.get(executions, executionKey(agent, id));
  const hold = await desk.ledger.get(holds, queued ?? id);
  if (hold?.agent === agent) return hold;
  throw noSuchHold();
}

/** For its agent, its requester, whoever may decide it, and the managers. It changes nothing. */
export async function readHold(desk: Desk, actor: Actor, id: string) {
  const { kind, name } = await identify(desk, actor);
  if (kind === "agent") return viewOf(desk, await ownHold(desk, name, id));
  const hold = await desk.ledger.get(holds, id);
  if (!hold) throw noSuchHold();
  if (maySee(hold, desk.config.team, name, desk.now()))
    return viewOf(desk, hold);
  throw new Refusal(
    "forbidden",
    "You may not decide this call, or see it here.",
  );
}

/** An agent's holds that wait for a person or for collection. */
export async function listOwnHolds(desk: Desk, actor: Actor): Promise<Hold[]> {
  const agent = await asAgent(desk, actor);
  const ids = await desk.ledger.ids(holdsOf(agent.name));
  const stored = await desk.ledger.getMany(holds, ids);
  return stored.map((hold) => asOf(hold, desk.now())).filter(isOpen);
}
