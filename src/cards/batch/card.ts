// The card that stands for a batch of calls, and the review from which they are approved.

import { projectOf, toolOf } from "../../calls/call.ts";
import { titleOf } from "../../holds/answer.ts";
import { type BatchView, isWaiting } from "../../holds/batch.ts";
import { type Hold, isSetback, outcomeOf } from "../../holds/hold.ts";
import { decidedBy } from "../../holds/votes.ts";
import { type Card, ruleLine } from "../hold/card.ts";
import { STATUSES } from "../hold/status-lines.ts";
import type { Button } from "../message/button.ts";
import {
  brief,
  code,
  counted,
  flatten,
  heading,
  joined,
  type Line,
  line,
  link,
  mentions,
  type Part,
  phrase,
  quiet,
  time,
  untrusted,
} from "../message/message.ts";
import { safeGist, safeName, safeWords } from "../message/notification.ts";
import type { Compared, Comparison } from "./comparison.ts";

const MOST_SETBACKS_NAMED = 5;

/** The statuses whose usual words do not read well after a number. */
const TALLY_WORDS: Record<string, string> = {
  pending: "waiting",
  failed: "approved but failed",
  lapsed: "lapsed",
};

/** `70 waiting · 9 approved (lead) · 1 denied (cfo)` */
export function tallyLine(holds: Hold[]): Line {
  const tallies = Object.entries(STATUSES).map(([status, { words }]) => {
    const some = holds.filter(({ state }) => state.status === status);
    const people = [...new Set(some.flatMap(decidedBy))].join(", ");
    const tally = `${some.length} ${TALLY_WORDS[status] ?? words.toLowerCase()}`;
    return (
      some.length > 0 && [tally, people && phrase` (${untrusted(people)})`]
    );
  });
  return line(joined(tallies));
}

function waitingLine({ deciders, groups }: BatchView, waiting: Hold[]): Line {
  const who = mentions(deciders, groups);
  const soonest = Math.min(...waiting.map(({ expiresAt }) => expiresAt));
  return quiet(
    who.length > 0
      ? phrase`Can decide: ${who}`
      : "Nobody in the team file can approve these",
    phrase` · The first expires ${time(soonest, "relative")}`,
  );
}

/** It shows none of the calls, so it has no Approve button. */
export function batchCard(view: BatchView): Card {
  const { id, holds, url } = view;
  const waiting = holds.filter(isWaiting);
  const sample = waiting[0] ?? holds[0];
  const { reason, terms } = sample.ruling;
  const tool = toolOf(sample);
  const programs = sample.programs?.names;
  const example = sample.headline ?? sample.preview;
  const words = `Batch of ${holds.length} calls, ${waiting.length || "none"} waiting`;
  const voted = waiting.filter(({ votes }) => votes.length > 0).length;
  // The buttons carry the batch's size as their round, so that Deny all leaves out calls that join
  // later.
  const buttons = (["review", "deny_all"] as const).map(
    (action): Button => ({ action, item: id, round: holds.length }),
  );
  const title = [
    `${words}: `,
    joined([
      sample.workspace && untrusted(projectOf(sample.workspace)),
      programs && code(programs),
      code(tool),
    ]),
  ];
  const card = {
    args: [],
    claims: [],
    notification:
      sample.gist && !sample.headline
        ? `${words}, such as ${safeGist(sample.gist)}`
        : `${words}: ${safeName(tool, "a tool")} from ${safeName(sample.agent, "an agent")}${example && ` · such as ${safeWords(example)}`}`,
  };
  if (waiting.length === 0) {
    const tally = line(tallyLine(holds).spans, " · ", link(url, id));
    const head = [line(title), tally];
    return { ...card, tone: "neutral", head, foot: [], buttons: [] };
  }
  return {
    ...card,
    tone: "waiting",
    head: flatten<Part>(
      heading(title),
      line(phrase`Agent ${code(sample.agent)} · risk: ${sample.ruling.risk}`),
      line("Held because: ", untrusted(reason.description ?? reason.why)),
      waiting.length < holds.length && tallyLine(holds),
      voted > 0 &&
        line(`${voted} with some of the ${terms.quorum} approvals needed`),
    ),
    foot: [waitingLine(view, waiting), ruleLine(sample, id, url)],
    buttons,
  };
}

/** Tells an approver which of their calls in a batch failed or lapsed. */
export function setbacksCard(view: BatchView, person: string): Card {
  const { id, holds, url } = view;
  const theirs = holds.filter(
    (hold) => isSetback(hold) && decidedBy(hold).includes(person),
  );
  const statuses = new Set(theirs.map(({ state }) => state.status));
  const words = `${counted(theirs.length, "call")} that you approved ${[...statuses].sort().join(" or ")}`;
  const lines = theirs.slice(0, MOST_SETBACKS_NAMED).map((hold) => {
    const detail = outcomeOf(hold)?.detail;
    return line(
      `${STATUSES[hold.state.status].words}: `,
      joined([titleOf(hold), detail].map((one) => one && brief(one, 120))),
    );
  });
  const more = theirs.length - lines.length;
  return {
    notification: `${words}: ${safeWords(titleOf(theirs[0] ?? holds[0]))}`,
    tone: "bad",
    head: [heading(words), ...lines],
    args: [],
    claims: [],
    foot: [quiet(more > 0 && `And ${more} more · `, link(url, id))],
    buttons: [],
  };
}

/** A call that differs in one value takes one line. */
function entryOf({ hold, url, own }: Compared, index: number): Part[] {
  const name = `Call ${index + 1}`;
  const [only] = own;
  if (own.length === 1 && only?.kind === "field")
    return [{ ...only, label: `${name} - ${only.label}` }];
  return [line(`${name} · `, link(url, hold.id)), ...own];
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
          ...calls.flatMap(entryOf),
        ]
      : shared;
  return {
    notification: title,
    tone: "waiting",
    head: [heading(title), ...comparison],
    args: [],
    claims: [],
    foot: flatten<Line>(more > 0 && leftOutLine(more), line(covers)),
    buttons: actions.map((action) => ({
      action,
      item: id,
      isPlain: isMixed && action === "approve",
      view: { name: "details", page: 0 },
    })),
  };
}
