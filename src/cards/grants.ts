// What people read of grants: the offer, the choice of a span, and the list.

import { toolOf } from "../calls/call.ts";
import { describeEffects } from "../effects/effect.ts";
import { callsLeft, ENDINGS, type Grant } from "../grants/grant.ts";
import { offerVersion, spansOf } from "../grants/offer.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer, OfferView } from "../holds/offer.ts";
import { shorten } from "../text/shorten.ts";
import type { Button } from "./message/button.ts";
import {
  type Block,
  buttonRow,
  code,
  counted,
  heading,
  joined,
  type Line,
  line,
  type Message,
  quiet,
  type Span,
  time,
  untrusted,
} from "./message/message.ts";
import { plainText } from "./message/plain-text.ts";
import type { Fullness } from "./platform.ts";

const MOST_ROWS = 5;
const LONGEST_NAME = 200;
const name = (text: string) => code(shorten(text, LONGEST_NAME));

function likenessOf({ same, commands, effects }: Offer): Span[] {
  const runs = (commands ?? []).map((one): Span[] => [
    code(one.name),
    ` (which ${describeEffects(one.effects)})`,
  ]);
  const values = same.map(([path, value]): Span[] => [
    code(path),
    " is ",
    code(value),
  ]);
  const hasRecipients = same.some(([path]) => /(^|\.)to($|\.)/i.test(path));
  const isOpen = runs.length + values.length === 0;
  return [
    ...(effects ? [` (each ${describeEffects(effects)})`] : []),
    ...(isOpen ? [", whatever the arguments"] : []),
    ...(runs.length > 0 ? [" that run ", ...joined(runs, " or ")] : []),
    ...(values.length > 0 ? [" where ", ...joined(values, " and ")] : []),
    ...(hasRecipients ? [", with nobody else copied"] : []),
  ];
}

/** `calls to gmail.send_email by support where to is a@example.com` */
function coveredCalls(view: OfferView): Span[] {
  const { agent, requester, account, workspace, offer } = view;
  return [
    `${offer.calls === 1 ? "call" : "calls"} to `,
    name(toolOf(view)),
    " by ",
    name(agent),
    ...(requester === undefined ? [] : [" for ", name(requester)]),
    ...(account === undefined ? [] : [" as ", name(account)]),
    ...(workspace ? [" in ", name(workspace.root)] : []),
    ...likenessOf(offer),
  ];
}

/** The one sentence that a person reads before they grant. */
export function offerLine(view: OfferView): Line {
  const { offer, releases } = view;
  const count = offer.calls ? `up to ${offer.calls} more ` : "all further ";
  const waiting =
    releases === undefined
      ? ""
      : `, and releases ${releases === 0 ? "no other waiting call" : counted(releases, "other waiting call")}`;
  return line(
    `A grant of at most ${offer.span} allows ${count}`,
    ...coveredCalls(view),
    `${waiting}.`,
  );
}

export const offerSentence = (view: OfferView) =>
  plainText([offerLine(view)], 0);

export const coverSentence = (grant: Grant) =>
  plainText([line(...coveredCalls(grant))], 0);

/** One for each span. Each carries the seal of the sentence that it stands under. */
export function durationButtons(hold: Hold, view: OfferView): Button[] {
  const seal = offerVersion(view);
  return spansOf(view.offer).map((span) => ({
    action: "grant",
    item: hold.id,
    round: hold.round,
    option: `${span}_${seal}`,
    label: `For ${span}`,
  }));
}

export function parseGrantOption(option = "") {
  const [grant = "", offer = ""] = option.split("_");
  return { grant, offer };
}

/** What "Allow more like this" opens. Nothing is decided until a span is pressed. */
export function grantOfferMessage(hold: Hold, view: OfferView): Message {
  return {
    notification: "Allow more like this",
    tone: "waiting",
    blocks: [
      heading("Approve this call, and allow more like it"),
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
    line("Allows ", ...coveredCalls(grant), "."),
    quiet("By ", untrusted(by.person), " · until ", time(until), ` · ${uses}`),
  ];
}

export function grantedReply({ until, used }: Grant): Line {
  const released =
    used > 0 ? ` Released ${counted(used, "other waiting call")}.` : "";
  return line(
    "Approved, and more like it are allowed until ",
    time(until),
    `.${released} To end that early: `,
    code("/desk grants"),
  );
}

export function revokedReply({ ended }: Grant): Line {
  return line(
    !ended || ended.cause === "revoked"
      ? "Revoked. Such calls are asked again."
      : `That grant was already over: ${ENDINGS[ended.cause]}.`,
  );
}

function listMessage(all: Grant[], from: number, to: number, news?: Line) {
  const view = { name: "grants", page: from } as const;
  const rows = all
    .slice(from, to)
    .flatMap((grant): Block[] => [
      ...grantLines(grant),
      ...buttonRow([{ action: "revoke", item: grant.id, view }]),
    ]);
  const turn = (action: "previous" | "next", page: number): Button[] => [
    { action, item: "", view: { ...view, page } },
  ];
  const title = `${all.length === 0 ? "No grant" : counted(all.length, "grant")} in force`;
  return {
    notification: title,
    tone: "neutral",
    blocks: [
      ...(news ? [news] : []),
      heading(title),
      ...rows,
      ...buttonRow([
        ...(from > 0 ? turn("previous", Math.max(from - MOST_ROWS, 0)) : []),
        ...(to < all.length ? turn("next", to) : []),
      ]),
    ],
  } satisfies Message;
}

/** As many as fit, from the one at `start`. */
export function grantsMessage(
  all: Grant[],
  start: number,
  fullness: Fullness,
  news?: Line,
): Message {
  const from = Math.max(Math.min(start, all.length - 1), 0);
  for (let rows = MOST_ROWS; ; rows--) {
    const message = listMessage(all, from, from + rows, news);
    if (rows === 1 || fullness(message) <= 1) return message;
  }
}
