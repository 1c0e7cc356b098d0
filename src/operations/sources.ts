import { OWN_SOURCE } from "../desk/finding.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { findings, findingsOf, sources } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import { isManager } from "../team/authority.ts";
import type { Desk } from "./desk.ts";
import { type Caller, identify } from "./identify.ts";

const ownerOf = ({ kind, name }: Caller) => `${kind}:${name}`;

/** A source belongs to whoever first reports it. Gives the caller. */
export async function claim(
  desk: Desk,
  tx: Transaction,
  actor: Actor,
  source: string,
) {
  const caller = await identify(desk, actor, tx);
  const owner = await tx.get(sources, source);
  if (source === OWN_SOURCE || (owner && owner !== ownerOf(caller))) {
    throw new Refusal(
      "forbidden",
      `The source ${source} belongs to someone else. Report under another name.`,
    );
  }
  if (!owner) {
    const at = desk.now();
    tx.emit({ type: "source.claimed", at, source, owner: ownerOf(caller) });
  }
  return caller;
}

/** The findings of a source's latest run, for its owner or a manager. */
export async function readSource(desk: Desk, actor: Actor, source: string) {
  const caller = await identify(desk, actor);
  const owner = await desk.ledger.get(sources, source);
  const manages =
    caller.kind === "person" && isManager(desk.config.team, caller.name);
  const exists = owner !== undefined || source === OWN_SOURCE;
  if (owner !== ownerOf(caller) && !(manages && exists)) {
    throw new Refusal(
      "not_found",
      `You have reported no source named ${source}.`,
    );
  }
  return desk.ledger.getMany(
    findings,
    await desk.ledger.ids(findingsOf(source)),
  );
}

/** `own` is the name under which the caller's single additions go by default. */
export async function listOwnSources(desk: Desk, actor: Actor) {
  const caller = await identify(desk, actor);
  const all = [...(await desk.ledger.getAll(sources))];
  const owned = all.filter(([, owner]) => owner === ownerOf(caller));
  const name = caller.name.replace(/[^\w.-]/g, "_");
  return {
    sources: owned.map(([source]) => source).sort(),
    own: caller.kind === "agent" ? name : `notes-${name}`,
  };
}
