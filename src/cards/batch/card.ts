import { toolOf } from "../../calls/call.ts";
import { type BatchView, isWaiting } from "../../holds/batch.ts";
import type { Hold, HoldStatus } from "../../holds/hold.ts";
import { decidedBy } from "../../holds/votes.ts";
import { placeOf } from "../../policy/verdict.ts";
import type { Card } from "../hold/card.ts";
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

const TALLIED: Record<HoldStatus, string> = {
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
  const parts = Object.entries(TALLIED).map(([status, words]): Span[] => {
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

/** The one card for many calls. It shows none of them, and so it has no Approve. */
export function batchCard(view: BatchView): Card {
  const { id, holds, url } = view;
  const waiting = holds.filter(isWaiting);
  const sample = waiting[0] ?? holds[0];
  const { reason, terms } = sample.ruling;
  const words =
    waiting.length > 0
      ? `Batch of ${holds.length} calls, ${waiting.length} waiting`
      : `Batch of ${holds.length} calls, none waiting`;
  const voted = waiting.filter(({ votes }) => votes.length > 0).length;
  // Its round is its size, so that Deny all leaves out a call that joins later.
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
      quiet(
        "Rule ",
        code(reason.fitted ?? reason.rule),
        " in ",
        untrusted(placeOf(reason)),
        " · ",
        { kind: "link", url, text: id },
      ),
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

/** What Review shows. Its buttons act on `look`, which is these calls as they are now and no others. */
export function reviewCard(
  look: string,
  { shared, calls }: Comparison,
  more: number,
): Card {
  const title = `Review ${counted(calls.length, "call")}`;
  const marked = calls.filter((call) => call.isMarked).length;
  const splits = marked > 0 && marked < calls.length;
  const actions: Button["action"][] = splits
    ? ["approve", "deny_all", "approve_usual"]
    : ["approve", "deny_all"];
  return {
    notification: title,
    tone: "waiting",
    head: [
      heading(title),
      ...(calls.length > 1 ? [heading("The same in all of them")] : []),
      ...shared,
      ...(calls.length > 1
        ? [
            heading("What differs"),
            ...calls.flatMap((call, index) => entryOf(call, index + 1)),
          ]
        : []),
    ],
    args: [],
    claims: [],
    foot: [
      ...(more > 0 ? [leftOutLine(more)] : []),
      line(
        `Approve covers the ${counted(calls.length, "call")} shown, and none that came later.`,
        ...(splits
          ? [
              ` Approve unmarked covers ${calls.length - marked}, and leaves out the ${marked} with ⚠.`,
            ]
          : []),
      ),
    ],
    buttons: actions.map((action) => ({
      action,
      item: look,
      isPlain: splits && action === "approve",
      view: { name: "details", page: 0 },
    })),
  };
}
