import { randomUUID } from "node:crypto";
import {
  type Grant,
  grantersOf,
  newGrant,
  usesOf,
} from "../../grants/grant.ts";
import {
  isReleasable,
  offerNow,
  promisedBy,
  readSpan,
} from "../../grants/offer.ts";
import type { HoldChange } from "../../holds/events.ts";
import type { Approval, Hold, Vote } from "../../holds/hold.ts";
import { approve } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { lastRead } from "../access/last-read.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { releasedBy } from "./offers.ts";
import { currentDraft } from "./refresh.ts";

export interface GrantRequest {
  /** For how long, as people write it. */
  span: string;
  /** Of the offer that the person read. Without it, the one that they were last shown counts. */
  seal?: string;
  reason?: string;
  round?: number;
}

const newGrantId = () => `g_${randomUUID().slice(-16).replace("-", "")}`;

function withApproval(changes: HoldChange[], more: Partial<Approval>) {
  return changes.map((change) =>
    change.type === "hold.approved" ? { ...change, ...more } : change,
  );
}

/** Approves waiting calls on the grant's behalf. None can be collected after its end. */
async function release(
  context: Context,
  tx: Transaction,
  grant: Grant,
  waiting: Hold[],
): Promise<string[]> {
  const drafts = await Promise.all(
    waiting.map(({ id }) => currentDraft(context, tx, id)),
  );
  const released: string[] = [];
  for (const draft of drafts) {
    const { hold, moment } = draft;
    const { policy } = context.config;
    if (!isReleasable(hold, grant.offer, { ...moment, policy })) continue;
    const changes = approve(hold, grant.by, undefined, moment);
    if (changes instanceof Refusal) continue;
    const collectBy = moment.now + hold.ruling.terms.collectWithin;
    const validUntil = Math.min(collectBy, grant.until);
    await draft.apply(withApproval(changes, { under: grant.id, validUntil }));
    released.push(hold.id);
  }
  return released;
}

/** Approves a held call and allows more like it: both, or neither. */
export function approveWithGrant(
  context: Context,
  actor: Actor,
  id: string,
  { span: written, seal, reason, round }: GrantRequest,
): Promise<{ hold: Hold; grant: Grant }> {
  return context.ledger.transact(async (tx) => {
    const act = await asPersonOrGuest(context, actor, tx);
    const draft = await currentDraft(context, tx, id, act);
    if (draft.through) {
      return new Refusal(
        "forbidden",
        `You decide this call as a member of ${draft.through.group}, so you may approve it, but not more like it. Nothing was approved.`,
      );
    }
    const { hold } = draft;
    const moment = { ...draft.moment, policy: context.config.policy };
    const by = { ...act, at: moment.now };
    const vote: Vote = { ...by, reason };
    const changes = approve(hold, vote, round, moment);
    if (changes instanceof Refusal) return changes;

    const offer = offerNow(hold, moment);
    if (typeof offer === "string") {
      return new Refusal(
        hold.ruling.offer && !hold.queue ? "conflict" : "invalid",
        `No grant can be made from this call: ${offer}. Nothing was approved. You can still approve it once.`,
      );
    }
    const span = readSpan(written, offer);
    if (span instanceof Refusal) return span;
    const all = await releasedBy(context, tx, hold, moment);
    const read = seal ?? (await lastRead(context, act.person, id));
    const waiting = read === undefined ? all : promisedBy(read, offer, all);
    if (waiting instanceof Refusal) return waiting;
    const grant = newGrant(newGrantId(), hold, offer, by, span);
    if (!grantersOf(grant, context.config.team).includes(by.person)) {
      return new Refusal(
        "forbidden",
        "This call was escalated to you, so you may approve it, but not more like it.",
      );
    }

    const made = { id: grant.id, until: grant.until };
    await draft.apply(withApproval(changes, { made }));
    tx.emit({ type: "grant.made", at: by.at, id: grant.id, grant });
    const released = await release(context, tx, grant, waiting);
    for (const event of usesOf(grant, released, by.at)) tx.emit(event);
    return { hold: draft.hold, grant: { ...grant, used: released.length } };
  });
}
