// What people read about grants: the offer, the choice of a duration, and the list of those in force.

import { toolOf } from "../calls/call.ts";
import { describeEffects } from "../effects/effect.ts";
import { callsLeft, ENDINGS, type Grant } from "../grants/grant.ts";
import { offerVersion, spansOf } from "../grants/offer.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer, OfferView } from "../holds/offer.ts";
import { shorten } from "../text/shorten.ts";
import { type Button, pageButtons } from "./message/button.ts";
import {
  type Block,
  buttonRow,
  code,
  counted,
  flatten,
  heading,
  joined,
  type Line,
  line,
  type Message,
  type Phrase,
  phrase,
  quiet,
  time,
  untrusted,
} from "./message/message.ts";
import { plainText } from "./message/plain-text.ts";
import { type Fullness, firstThatFits } from "./platform.ts";

export const GRANT_TITLE = "Approve this call, and allow more like it";

const MOST_ROWS = 5;
const ROW_COUNTS = [MOST_ROWS, 4, 3, 2, 1];
const LONGEST_NAME = 200;
const name = (text: string) => code(shorten(text, LONGEST_NAME));

/** What a call must have in common with the approved one, besides its tool and its caller. */
function conditions({ same, commands = [], effects }: Offer): Phrase {
  const runs = commands.map((one) => [
    code(one.name),
    effectCondition(one.effects),
  ]);
  const values = same.map(
    ([path, value]) => phrase`${code(path)} is ${code(value)}`,
  );
  const hasRecipient = same.some(([path]) => /(^|\.)to($|\.)/i.test(path));
  return [
    runs.length + values.length === 0 && ", whatever the arguments",
    runs.length > 0 && phrase` that run ${joined(runs, " or ")}`,
    values.length > 0 && phrase` where ${joined(values, " and ")}`,
    hasRecipient && ", with nobody else copied",
    effects && effectCondition(effects),
  ];
}

/** A grant covers a call only if its effects are the same, so `git push` does not cover a force-push. */
function effectCondition(effects: string[]): string {
  return effects.includes("unknown")
    ? ` (which ${describeEffects(effects)})`
    : ` (as long as it only ${describeEffects(effects)})`;
}

/** `calls to gmail.send_email by support where to is a@example.com` */
function coveredCalls(view: OfferView): Phrase {
  const { agent, requester, account, workspace, offer } = view;
  return [
    offer.calls === 1 ? "call" : "calls",
    phrase` to ${name(toolOf(view))} by ${name(agent)}`,
    requester !== undefined && phrase` for ${name(requester)}`,
    account !== undefined && phrase` as ${name(account)}`,
    workspace && phrase` in ${name(workspace.root)}`,
    conditions(offer),
  ];
}

/** The one sentence that a person reads before they grant. */
export function offerLine(view: OfferView): Line {
  const { offer, releases } = view;
  const count = offer.calls ? `up to ${offer.calls} more` : "any number of";
  const others = releases
    ? counted(releases, "other waiting call")
    : "no other waiting call";
  return line(
    `A grant of at most ${offer.span} allows ${count} `,
    coveredCalls(view),
    releases === undefined ? "." : `, and releases ${others}.`,
  );
}

export const offerSentence = (view: OfferView) =>
  plainText([offerLine(view)], 0);

export const coverSentence = (grant: Grant) =>
  plainText([line(coveredCalls(grant))], 0);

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
      ...buttonRow(durationButtons(hold, view)),
    ],
  };
}

export function grantLines(grant: Grant): Line[] {
  const { by, until, used, offer } = grant;
  const uses = offer.calls
    ? `${callsLeft(grant)} of ${counted(offer.calls, "call")} left`
    : `used ${counted(used, "time")}`;
  return [
    line("Allows ", coveredCalls(grant), "."),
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
