import { OWN_SOURCE } from "../../findings/finding.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings, sources } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { identify } from "../access/identify.ts";
import type { Context } from "../context.ts";
import {
  ownerOf,
  presentFindings,
  type Share,
  shareOf,
  WHOLE,
} from "./owners.ts";

const LONGEST_NAME = 100;

/** A source belongs to whoever reports it first. Refuses anyone else, and returns the caller. */
export async function claim(
  context: Context,
  tx: Transaction,
  actor: Actor,
  source: string,
) {
  const caller = await identify(context, actor, tx);
  const owner = await tx.get(sources, source);
  const share = await shareOf(context, caller, source, owner);
  if (source === OWN_SOURCE || (owner && !share?.isWhole)) {
    throw new Refusal(
      "forbidden",
      `The source ${source} belongs to someone else. Report under another name.`,
    );
  }
  if (owner !== ownerOf(caller)) {
    const at = context.now();
    tx.emit({ type: "source.claimed", at, source, owner: ownerOf(caller) });
  }
  return caller;
}

/** What the reader may see of a source: its owner's share, or all of it for a manager. */
async function shareToRead(context: Context, actor: Actor, source: string) {
  const caller = await identify(context, actor);
  const owner = await context.ledger.get(sources, source);
  const manages =
    caller.kind === "person" && isManager(context.config.team, caller.name);
  if (manages && (owner !== undefined || source === OWN_SOURCE)) return WHOLE;
  const share = await shareOf(context, caller, source, owner);
  if (share) return share;
  throw new Refusal(
    "not_found",
    `You have reported no source named ${source}.`,
  );
}

/** One finding of a source, even if its latest run no longer holds it. */
export async function readReported(
  context: Context,
  actor: Actor,
  source: string,
  id: string,
) {
  const share = await shareToRead(context, actor, source);
  const { ledger } = context;
  const finding = await ledger.read((records) => records.get(findings, id));
  if (finding?.source === source && share.has(finding)) return finding;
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
  const share = await shareToRead(context, actor, source);
  const all = await context.ledger.read(() => presentFindings(context, source));
  return all.filter(share.has);
}

/**
 * Also suggests two source names: `own` for the caller's single findings, and `questions`, which is
 * separate so that no run clears them.
 */
export async function listOwnSources(context: Context, actor: Actor) {
  const caller = await identify(context, actor);
  const owners = await context.ledger.getAll(sources);
  const shares = new Map<string, Share>();
  for (const [source, owner] of owners) {
    const share = await shareOf(context, caller, source, owner);
    if (share) shares.set(source, share);
  }

  const isAgent = caller.kind === "agent";
  const person = isAgent && caller.for ? `.${caller.for}` : "";
  /** The plain name if the caller already owns it, or else a free name that includes the agent's person. */
  const nameWith = (prefix: string) => {
    const plain = asName(prefix + caller.name);
    if (shares.get(plain)?.isWhole) return plain;
    for (let count = 1; ; count++) {
      const name = asName(plain + person, count > 1 ? `-${count}` : "");
      const isFree = !owners.has(name) && name !== OWN_SOURCE;
      if (isFree || shares.get(name)?.isWhole) return name;
    }
  };
  return {
    sources: [...shares.keys()].sort(),
    own: nameWith(isAgent ? "" : "notes-"),
    questions: nameWith(isAgent ? "questions-" : "asked-"),
  };
}

function asName(words: string, suffix = ""): string {
  const name = words.replace(/[^\w.-]/g, "_");
  return name.slice(0, LONGEST_NAME - suffix.length) + suffix;
}
