// What a posted card shrinks to once its call no longer waits: two lines, so that the cards which
// still need someone stand out. Details has the rest.

import { headlineOf } from "../../calls/display.ts";
import { type Hold, outcomeOf } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import {
  brief,
  code,
  joined,
  line,
  link,
  type Phrase,
  phrase,
  TONE_ICONS,
  time,
} from "../message/message.ts";
import { type Card, toolPhrase } from "./card.ts";
import { editsPhrase } from "./edited.ts";
import { leadOf } from "./headline.ts";
import { STATUSES, voter, voters } from "./status-lines.ts";

const LONGEST_REMARK = 160;

const remark = (text?: string): Phrase =>
  text && [": ", brief(text, LONGEST_REMARK)];

function endPhrase(hold: Hold): Phrase {
  const { state, votes } = hold;
  if ("approval" in state) {
    const reasons = votes.flatMap((vote) => vote.reason || []).join("; ");
    const { at, made, under } = state.approval;
    return joined([
      phrase`Approved by ${voters(hold)}, ${time(at)}${remark(reasons)}`,
      under ? "Released by their grant" : made && "They allowed more like it",
    ]);
  }
  switch (state.status) {
    case "denied": {
      const { denial } = state;
      return phrase`Denied by ${voter(denial)}, ${time(denial.at)}${remark(denial.reason)}`;
    }
    case "blocked":
      return phrase`Blocked ${time(state.at)}${remark(state.reason.description ?? state.reason.why)}`;
    case "allowed":
      return phrase`Released ${time(state.use.at)} with no decision`;
    case "expired":
      return phrase`Expired ${time(state.at)} with no decision`;
    case "cancelled":
      return phrase`Cancelled ${time(state.at)}`;
    case "pending":
      return undefined;
  }
}

function resultPhrase(hold: Hold): Phrase {
  const { state } = hold;
  if (state.status === "approved") return "Not collected yet";
  if (state.status === "lapsed")
    return "Not collected in time, so it never ran";
  if (!("use" in state)) return undefined;
  const outcome = outcomeOf(hold);
  if (!outcome) return "The agent collected it, result unknown";
  return [outcome.ok ? "It succeeded" : "It failed", remark(outcome.detail)];
}

/** `card` is the whole card of the same view. It is returned as it is while the call waits. */
export function shrunk(card: Card, view: HoldView): Card {
  const { hold, args, url } = view;
  if (hold.state.status === "pending") return card;
  const headline = headlineOf(hold.display, args);
  const { preview } = hold.edited ?? hold;
  const lead = leadOf(hold, headline);
  const tool = joined(
    [toolPhrase(hold), !headline && preview && code(preview)],
    " ",
  );
  const call = joined([lead, tool]);
  const facts = joined([
    endPhrase(hold),
    editsPhrase(view),
    resultPhrase(hold),
    link(url, hold.id),
  ]);
  const { words, tone } = STATUSES[hold.state.status];
  // It is no heading, so that only the cards which wait are in bold.
  const title = line(TONE_ICONS[tone], `${words}: `, call);
  return {
    ...card,
    head: [title, line(facts)],
    args: [],
    claims: [],
    foot: [],
  };
}
