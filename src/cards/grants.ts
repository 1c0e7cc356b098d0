// What people read about grants: the offer, the choice of a duration, and the list of those in force.

import { callsLeft, ENDINGS, type Grant } from "../grants/grant.ts";
import { offerVersion, spansOf } from "../grants/offer.ts";
import type { Hold } from "../holds/hold.ts";
import type { AlwaysView, OfferView } from "../holds/offer.ts";
import {
  actionSentences,
  callerOf,
  coveredCalls,
  toolConditions,
  uncoveredCalls,
} from "./grant-words.ts";
import { type Button, pageButtons } from "./message/button.ts";
import {
  type Block,
  buttonRow,
  code,
  counted,
  field,
  flatten,
  heading,
  type Line,
  line,
  type Message,
  type Part,
  phrase,
  quiet,
  time,
  untrusted,
} from "./message/message.ts";
import { plainText } from "./message/plain-text.ts";
import { type Fullness, firstThatFits } from "./platform.ts";

export const GRANT_TITLE = "Approve this call, and allow more like it";
export const ALWAYS_TITLE = "Approve this call, and always allow more like it";

const MOST_ROWS = 5;
const ROW_COUNTS = [MOST_ROWS, 4, 3, 2, 1];

/** What a person reads before they grant: what it covers, what still asks, and its limits. */
export function offerLine(view: OfferView): Line {
  const { offer, releases } = view;
  const count = offer.calls ? `up to ${offer.calls} more` : "any number of";
  const allows = `A grant of at most ${offer.span} allows ${count} `;
  const others = releases
    ? counted(releases, "other waiting call")
    : "no other waiting call";
  const end = releases === undefined ? "." : `, and releases ${others}.`;
  if (!offer.commands)
    return line(allows, coveredCalls(view), end, " ", uncoveredCalls(view));
  return line(
    actionSentences(view),
    ` ${allows}such ${offer.calls === 1 ? "call" : "calls"}`,
    callerOf(view),
    toolConditions(view),
    end,
  );
}

/** Both sides of a grant, without its limits. */
function coverLine(grant: OfferView): Line {
  if (!grant.offer.commands)
    return line("Allows ", coveredCalls(grant), ". ", uncoveredCalls(grant));
  const terms = [callerOf(grant), toolConditions(grant)];
  return line(actionSentences(grant), " It is for calls", terms, ".");
}

export const offerSentence = (view: OfferView) =>
  plainText([offerLine(view)], 0);

export const coverSentence = (grant: Grant) => plainText([coverLine(grant)], 0);

/**
 * One button for each duration. Each carries the offer's version, so a press grants no more than
 * was shown.
 */
export function durationButtons(hold: Hold, view: OfferView): Button[] {
  const version = offerVersion(view);
  return spansOf(view.offer).map((span) => ({
    action: "grant",
    item: hold.id,
    round: hold.round,
    option: `${span}_${version}`,
    label: `For ${span}`,
  }));
}

export function parseGrantOption(option = "") {
  const [grant = "", offer = ""] = option.split("_");
  return { grant, offer };
}

/** What "Allow more like this" opens. Nothing is decided until a duration is pressed. */
export function grantOfferMessage(hold: Hold, view: OfferView): Message {
  return {
    notification: "Allow more like this",
    tone: "waiting",
    blocks: [
      heading(GRANT_TITLE),
      offerLine(view),
      quiet(
        "Each use is in the audit. To end it early: ",
        code("/desk grants"),
      ),
      ...buttonRow([
        ...durationButtons(hold, view),
        ...(view.always ? [alwaysButton(hold)] : []),
      ]),
    ],
  };
}

/** It only shows the rule. `ruleButton` adds it. */
const alwaysButton = ({ id, round }: Hold): Button => ({
  action: "always",
  item: id,
  round,
});

/** Carries the offer's version, so a press adds no other rule than was shown. */
export const ruleButton = ({ id, round }: Hold, view: OfferView): Button => ({
  action: "add_rule",
  item: id,
  round,
  option: offerVersion(view),
});

/** What a manager reads before "Always" changes the policy. */
export function alwaysParts(
  view: OfferView,
  { file, rule }: AlwaysView,
): Part[] {
  return [
    coverLine({ ...view, offer: { ...view.offer, calls: undefined } }),
    line(phrase`This goes under ${code("always")} in ${code(file)}.`),
    field("rule", { box: rule }),
    quiet(
      "It has no end and no limit on calls. It is recorded as a loosening of the policy. To take it back, delete it from the file.",
    ),
  ];
}

/** What "Always" opens. Nothing is decided until its button is pressed. */
export function alwaysMessage(
  hold: Hold,
  view: OfferView,
  always: AlwaysView,
): Message {
  return {
    notification: "Always allow calls like this",
    tone: "waiting",
    blocks: [
      heading(ALWAYS_TITLE),
      ...alwaysParts(view, always),
      ...buttonRow([ruleButton(hold, view)]),
    ],
  };
}

export function addedRuleReply({ file }: AlwaysView): Line {
  return line(
    phrase`Approved, and the rule is in ${code(file)}. To take it back, delete it there.`,
  );
}

export function grantLines(grant: Grant): Line[] {
  const { by, until, used, offer } = grant;
  const uses = offer.calls
    ? `${callsLeft(grant)} of ${counted(offer.calls, "call")} left`
    : `used ${counted(used, "time")}`;
  return [
    coverLine(grant),
    quiet(phrase`By ${untrusted(by.person)} · until ${time(until)} · ${uses}`),
  ];
}

export function grantedReply({ until, used }: Grant): Line {
  return line(
    phrase`Approved, and more like it are allowed until ${time(until)}.`,
    used > 0 && ` Released ${counted(used, "other waiting call")}.`,
    phrase` To end that early: ${code("/desk grants")}`,
  );
}

export function revokedReply({ ended }: Grant): Line {
  return line(
    !ended || ended.cause === "revoked"
      ? "Revoked. Such calls are asked again."
      : `That grant was already over: ${ENDINGS[ended.cause]}.`,
  );
}

/** As many grants as fit, beginning with the one at `start`. */
export function grantsMessage(
  all: Grant[],
  start: number,
  fullness: Fullness,
  feedback?: Line,
): Message {
  const from = Math.max(Math.min(start, all.length - 1), 0);
  const title = `${all.length === 0 ? "No grant" : counted(all.length, "grant")} in force`;
  // This view's `page` is the index of its first grant, since pages differ in length.
  const view = { name: "grants", page: from } as const;
  const rowBlocks = (grant: Grant) => [
    grantLines(grant),
    buttonRow([{ action: "revoke", item: grant.id, view }]),
  ];
  return firstThatFits(ROW_COUNTS, fullness, (count) => {
    const previous = from > 0 ? Math.max(from - MOST_ROWS, 0) : undefined;
    const next = from + count < all.length ? from + count : undefined;
    const blocks = flatten<Block>(
      feedback,
      heading(title),
      all.slice(from, from + count).map(rowBlocks),
      buttonRow(pageButtons({ name: "grants" }, { previous, next })),
    );
    return { notification: title, tone: "neutral", blocks };
  });
}
