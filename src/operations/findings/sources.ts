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

/** A source is read by its owner or a manager. */
async function checkReader(context: Context, actor: Actor, source: string) {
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
}

/** One finding of a source, even if its latest run no longer holds it. */
export async function readReported(
  context: Context,
  actor: Actor,
  source: string,
  id: string,
) {
  await checkReader(context, actor, source);
  const { ledger } = context;
  const finding = await ledger.confirmed(() => ledger.get(findings, id));
  if (finding?.source === source) return finding;
  throw new Refusal(
    "not_found",
    `${source} has no such finding. Check its id.`,
  );
}

/** The findings of a source's latest run. */
export async function readSource(
  context: Context,
  actor: Actor,
  source: string,
) {
  await checkReader(context, actor, source);
  const { ledger } = context;
  return ledger.confirmed(async () =>
    ledger.getMany(findings, await ledger.ids(findingsOf(source))),
  );
}

/** `own` is the name under which the caller's single additions go by default, and `questions` is apart from it so that no run clears them. */
export async function listOwnSources(context: Context, actor: Actor) {
  const caller = await identify(context, actor);
  const all = [...(await context.ledger.getAll(sources))];
  const owned = all.filter(([, owner]) => owner === ownerOf(caller));
  const name = caller.name.replace(/[^\w.-]/g, "_");
  return {
    sources: owned.map(([source]) => source).sort(),
    own: caller.kind === "agent" ? name : `notes-${name}`,
    questions:
      `${caller.kind === "agent" ? "questions" : "asked"}-${name}`.slice(
        0,
        100,
      ),
  };
}
