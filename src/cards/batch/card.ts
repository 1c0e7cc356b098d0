// The card that stands for a batch of calls, and the review from which they are approved.
import { toolOf } from "../../calls/call.ts";
import { type BatchView, isWaiting } from "../../holds/batch.ts";
import type { Hold, HoldStatus } from "../../holds/hold.ts";
import { decidedBy } from "../../holds/votes.ts";
import { type Card, ruleLine } from "../hold/card.ts";
import type { Button } from "../message/button.ts";
import { MOST_MENTIONS, mentionsOf } from "../message/mentions.ts";
import {
  code,
  counted,
  type Field,
  heading,
  joined,
  type Line,
  line,
  quiet,
  type Span,
  safeName,
  time,
  untrusted,
} from "../message/message.ts";
import type { Compared, Comparison } from "./comparison.ts";

const TALLY_WORDS: Record<HoldStatus, string> = {
  pending: "waiting",
  approved: "approved",
  used: "approved and collected",
  succeeded: "approved and done",
  failed: "approved but failed",
  allowed: "allowed by the policy",
  lapsed: "lapsed",
  denied: "denied",
  blocked: "blocked",
  expired: "expired",
  cancelled: "cancelled",
};

/** `70 waiting · 9 approved (lead) · 1 denied (cfo)` */
export function tallyLine(holds: Hold[]): Line {
  const parts = Object.entries(TALLY_WORDS).map(([status, words]): Span[] => {
    const some = holds.filter(({ state }) => state.status === status);
    if (some.length === 0) return [];
    const people = [...new Set(some.flatMap(decidedBy))].join(", ");
    const by = people ? [" (", untrusted(people), ")"] : [];
    return [`${some.length} ${words}`, ...by];
  });
  return line(...joined(parts, " · "));
}

function waitingLine({ deciders, groups }: BatchView, waiting: Hold[]): Line {
  const mentions = mentionsOf(deciders, groups).slice(0, MOST_MENTIONS);
  const who =
    mentions.length > 0
      ? ["Can decide: ", ...joined(mentions, ", ")]
      : ["Nobody in the team file can approve these"];
  const soonest = Math.min(...waiting.map(({ expiresAt }) => expiresAt));
  return quiet(...who, " · The first expires ", time(soonest, "relative"));
}

/** It shows none of the calls, so it has no Approve button. */
export function batchCard(view: BatchView): Card {
  const { id, holds, url } = view;
  const waiting = holds.filter(isWaiting);
  const sample = waiting[0] ?? holds[0];
  const { reason, terms } = sample.ruling;
  const words = `Batch of ${holds.length} calls, ${waiting.length || "none"} waiting`;
  const voted = waiting.filter(({ votes }) => votes.length > 0).length;
  // The buttons carry the batch's size as their round, so that Deny all leaves out calls that join
  // later.
  const buttons = (["review", "deny_all"] as const).map(
    (action): Button => ({ action, item: id, round: holds.length }),
  );
  return {
    notification: `${words}: ${safeName(toolOf(sample), "a tool")} from ${safeName(sample.agent, "an agent")}`,
    tone: waiting.length > 0 ? "waiting" : "neutral",
    head: [
      heading(`${words}: `, code(toolOf(sample))),
      line("Agent ", code(sample.agent), ` · risk: ${sample.ruling.risk}`),
      line("Held because: ", untrusted(reason.description ?? reason.why)),
      ...(waiting.length < holds.length ? [tallyLine(holds)] : []),
      ...(voted > 0
        ? [line(`${voted} with some of the ${terms.quorum} approvals needed`)]
        : []),
    ],
    args: [],
    claims: [],
    foot: [
      ...(waiting.length > 0 ? [waitingLine(view, waiting)] : []),
      ruleLine(sample, id, url),
    ],
    buttons: waiting.length > 0 ? buttons : [],
  };
}

/** A call that differs in one value takes one line. */
function entryOf(call: Compared, number: number): (Line | Field)[] {
  const { hold, url, own, odd } = call;
  const name = `Call ${number}`;
  const [only] = own;
  if (!odd && own.length === 1 && only?.kind === "field")
    return [{ ...only, label: `${name} - ${only.label}` }];
  const link: Span = { kind: "link", url, text: hold.id };
  return [line(`${name} · `, link), ...(odd ? [odd] : []), ...own];
}

export function leftOutLine(more: number): Line {
  return line(
    `Not shown, and not included: ${counted(more, "more call")}. Review again once these are decided.`,
  );
}

/** What Review shows. `id` is that of the saved review, so the buttons cover exactly these calls. */
export function reviewCard(
  id: string,
  { shared, calls }: Comparison,
  more: number,
): Card {
  const title = `Review ${counted(calls.length, "call")}`;
  const marked = calls.filter((call) => call.isMarked).length;
  const isMixed = marked > 0 && marked < calls.length;
  const actions: Button["action"][] = ["approve", "deny_all"];
  let covers = `Approve covers the ${counted(calls.length, "call")} shown, and none that came later.`;
  if (isMixed) {
    actions.push("approve_usual");
    covers += ` Approve unmarked covers ${calls.length - marked}, and leaves out the ${marked} with ⚠.`;
  }
  const comparison =
    calls.length > 1
      ? [
          heading("The same in all of them"),
          ...shared,
          heading("What differs"),
          ...calls.flatMap((call, index) => entryOf(call, index + 1)),
        ]
      : shared;
  return {
    notification: title,
    tone: "waiting",
    head: [heading(title), ...comparison],
    args: [],
    claims: [],
    foot: [...(more > 0 ? [leftOutLine(more)] : []), line(covers)],
    buttons: actions.map((action) => ({
      action,
      item: id,
      isPlain: isMixed && action === "approve",
      view: { name: "details", page: 0 },
    })),
  };
}
