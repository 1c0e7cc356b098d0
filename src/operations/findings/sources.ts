import { OWN_SOURCE } from "../../findings/finding.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings, findingsOf, sources } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { type Caller, identify } from "../access/identify.ts";
import type { Context } from "../context.ts";

const ownerOf = ({ kind, name }: Caller) => `${kind}:${name}`;

/** A source belongs to whoever first reports it. Gives the caller. */
export async function claim(
  context: Context,
  tx: Transaction,
  actor: Actor,
  source: string,
) {
  const caller = await identify(context, actor, tx);
  const owner = await tx.get(sources, source);
  if (source === OWN_SOURCE || (owner && owner !== ownerOf(caller))) {
    throw new Refusal(
      "forbidden",
      `The source ${source} belongs to someone else. Report under another name.`,
    );
  }
  if (!owner) {
    const at = context.now();
    tx.emit({ type: "source.claimed", at, source, owner: ownerOf(caller) });
  }
  return caller;
}

/** The findings of a source's latest run, for its owner or a manager. */
export async function readSource(
  context: Context,
  actor: Actor,
  source: string,
) {
  const caller = await identify(context, actor);
  const owner = await context.ledger.get(sources, source);
  const manages =
    caller.kind === "person" && isManager(context.config.team, caller.name);
  const exists = owner !== undefined || source === OWN_SOURCE;
  if (owner !== ownerOf(caller) && !(manages && exists)) {
    throw new Refusal(
      "not_found",
      `You have reported no source named ${source}.`,
    );
  }
  return context.ledger.getMany(
    findings,
    await context.ledger.ids(findingsOf(source)),
  );
}

/** `own` is the name under which the caller's single additions go by default. */
export async function listOwnSources(context: Context, actor: Actor) {
  const caller = await identify(context, actor);
  const all = [...(await context.ledger.getAll(sources))];
  const owned = all.filter(([, owner]) => owner === ownerOf(caller));
  const name = caller.name.replace(/[^\w.-]/g, "_");
  return {
    sources: owned.map(([source]) => source).sort(),
    own: caller.kind === "agent" ? name : `notes-${name}`,
  };
}
