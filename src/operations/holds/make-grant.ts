// "Allow more like this": a person approves a held call and makes a grant from it, or a rule.

import { afterApproval } from "../../gate/release.ts";
import {
  type Grant,
  grantersOf,
  newGrant,
  usesOf,
} from "../../grants/grant.ts";
import {
  countedIn,
  currentOffer,
  isReleasable,
  parseSpan,
} from "../../grants/offer.ts";
import type { Hold } from "../../holds/hold.ts";
import type { AlwaysView } from "../../holds/offer.ts";
import { amendApproval, approve } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { lastRead } from "../access/last-read.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { addToPolicy, alwaysFor } from "./always.ts";
import { releasableBy } from "./offers.ts";
import { loadRefreshed } from "./refresh.ts";
import { type HoldWriter, newId } from "./writer.ts";

interface GrantRequest {
  /** How long the grant lasts, such as `8h`. */
  span: string;
  /** The `offerVersion` that the person read. By default, the last one that they were shown. */
  version?: string;
  reason?: string;
  round?: number;
}

/** The approval of a hold by someone who may also take its offer. Nothing is applied yet. */
async function approvalWithOffer(
  context: Context,
  tx: Transaction,
  actor: Actor,
  id: string,
  request: Omit<GrantRequest, "span">,
) {
  const act = await asPersonOrGuest(context, actor, tx);
  const writer = await loadRefreshed(context, tx, id, act);
  const { hold, members } = writer;
  if (members?.through) {
    return new Refusal(
      "forbidden",
      `You decide this call as a member of ${members.through.group}, so you may approve it, but not more like it. Nothing was approved.`,
    );
  }
  const snapshot = { ...writer.snapshot, policy: context.config.policy };
  const by = { ...act, at: snapshot.now };
  const vote = { ...by, reason: request.reason };
  const changes = approve(hold, vote, request.round, snapshot);
  if (changes instanceof Refusal) return changes;

  const offer = currentOffer(hold, snapshot);
  if (typeof offer === "string") {
    return new Refusal(
      hold.ruling.offer ? "conflict" : "invalid",
      `No grant can be made from this call: ${offer}. Nothing was approved. You can still approve it once.`,
    );
  }
  const { requester, ruling } = hold;
  const granters = grantersOf({ requester, ...ruling }, context.config.team);
  if (!granters.includes(by.person)) {
    return new Refusal(
      "forbidden",
      "This call was escalated to you or you decide it as a cover, so you may approve it, but not more like it.",
    );
  }
  return { writer, hold, snapshot, by, changes, offer };
}

/** Either both the approval and the grant are stored, or neither is. */
export function approveWithGrant(
  context: Context,
  actor: Actor,
  id: string,
  request: GrantRequest,
): Promise<{ hold: Hold; grant: Grant }> {
  return context.ledger.transact(async (tx) => {
    const approval = await approvalWithOffer(context, tx, actor, id, request);
    if (approval instanceof Refusal) return approval;
    const { writer, hold, snapshot, by, changes, offer } = approval;
    const span = parseSpan(request.span, offer);
    if (span instanceof Refusal) return span;
    const covered = await releasableBy(context, tx, hold, snapshot);
    const version = request.version ?? (await lastRead(context, by.person, id));
    const pending =
      version === undefined ? covered : countedIn(version, offer, covered);
    if (pending instanceof Refusal) return pending;
    const grant = newGrant(newId("g"), hold, offer, by, span);
    const made = { id: grant.id, until: grant.until };
    await writer.apply(amendApproval(changes, { made }));
    tx.emit({ type: "grant.made", at: by.at, id: grant.id, grant });
    await writer.apply(afterApproval(writer.hold, snapshot));
    const approved = await approveUnder(writer, grant, pending);
    for (const event of usesOf(grant, approved, by.at)) tx.emit(event);
    return { hold: writer.hold, grant: { ...grant, used: approved.length } };
  });
}

/**
 * Approves the call, and adds the rules that cover calls like it to the policy file. The person must have
 * been shown them, so the offer's version is required. Other waiting calls still need their answer.
 */
export async function approveAlways(
  context: Context,
  actor: Actor,
  id: string,
  request: Omit<GrantRequest, "span"> & { version: string },
): Promise<{ hold: Hold; always: AlwaysView }> {
  const { hold, added } = await context.ledger.transact(async (tx) => {
    const approval = await approvalWithOffer(context, tx, actor, id, request);
    if (approval instanceof Refusal) return approval;
    const { writer, hold, snapshot, by, changes, offer } = approval;
    const added = alwaysFor(context, { ...hold, offer }, by.person);
    if (typeof added === "string") {
      const message = `You cannot choose Always: ${added}. Nothing was approved.`;
      return new Refusal("forbidden", message);
    }
    const counted = countedIn(request.version, offer, []);
    if (counted instanceof Refusal) return counted;
    addToPolicy(added, { isTrial: true });
    await writer.apply(changes);
    await writer.apply(afterApproval(writer.hold, snapshot));
    return { hold: writer.hold, added };
  });
  addToPolicy(added);
  await context.reloadConfig?.();
  return { hold, always: { file: added.file, rule: added.rule } };
}

/**
 * Approves the other pending holds that a new grant covers, and returns their ids. Their approvals
 * end with the grant.
 */
async function approveUnder(
  { context, tx }: HoldWriter,
  grant: Grant,
  pending: Hold[],
): Promise<string[]> {
  const writers = await Promise.all(
    pending.map(({ id }) => loadRefreshed(context, tx, id)),
  );
  const approved: string[] = [];
  for (const writer of writers) {
    const { hold, snapshot } = writer;
    const { policy } = context.config;
    if (!isReleasable(hold, grant.offer, { ...snapshot, policy })) continue;
    const changes = approve(hold, grant.by, undefined, snapshot);
    if (changes instanceof Refusal) continue;
    const lapsesAt = snapshot.now + hold.ruling.terms.collectWithin;
    const validUntil = Math.min(lapsesAt, grant.until);
    await writer.apply(amendApproval(changes, { under: grant.id, validUntil }));
    await writer.apply(afterApproval(writer.hold, snapshot));
    approved.push(hold.id);
  }
  return approved;
}
