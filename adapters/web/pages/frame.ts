import type { Tone } from "../../../src/cards/message/message.ts";
import type { Pause } from "../../../src/holds/pauses.ts";
import { STYLESHEETS } from "../assets.ts";
import { type Content, type Html, html } from "../html.ts";
import type { Topic } from "../live.ts";
import { keysHelp, navigation } from "./navigation.ts";

/** What every page needs to know of the request. */
export interface Visit {
  /** What links begin with: the path of DESK_URL, if it has one, and the session's private path. */
  base: string;
  csrf: string;
  now: number;
  viewer?: Viewer;
  /** The browser may have a session, and its script should look for the way to it. */
  isLost?: boolean;
  /** The page answers a press, and its buttons may have moved. */
  isSettling?: boolean;
  /** The path that was asked for, which marks its tab. */
  path?: string;
  /** Where to read the page again, if not at its own address, as when it answers a form. */
  address?: string;
  /** Sent with every form, to say where to come back to. */
  carried?: Fields;
  /** The page to come back to after Pause, Resume or Revoke. */
  here?: string;
  /** Those in force. */
  pauses?: Pause[];
  /** What shows them. */
  banner?: Html;
}

export interface Viewer {
  name: string;
  timezone: string;
  isManager: boolean;
  /** How many items are on their desk. */
  waiting: number;
  /** The agents that they may pause. */
  agents: string[];
}

type Fields = Record<string, string | number | undefined>;

/** Everything that changes something is one of these. */
export function form(
  visit: Visit,
  path: string,
  fields: Fields,
  content: Content,
): Html {
  const hidden = Object.entries({
    _csrf: visit.csrf,
    ...visit.carried,
    ...fields,
  }).map(
    ([name, value]) =>
      value !== undefined &&
      html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<form method="post" action="${visit.base}${path}">${hidden}${content}</form>`;
}

/** A button, and the dialog that it opens. The browser handles focus and Escape, with no script. */
export function dialog(
  id: string,
  label: string,
  title: string,
  content: Content,
  look = "",
  key?: string,
): Html {
  return html`
    <button type="button" class="${look}" popovertarget="${id}"${key && html` data-key="${key}"`}>${label}</button>
    <div class="panel" popover id="${id}" role="dialog" aria-label="${title}">${content}</div>`;
}

export function dialogButtons(id: string, label: string): Html {
  return html`<div class="buttons">
    <button class="filled">${label}</button>
    <button type="button" class="plain" popovertarget="${id}" popovertargetaction="hide">Cancel</button>
  </div>`;
}

export function notice(tone: Tone, words: Content, action?: Content): Html {
  const role = tone === "bad" ? "alert" : "status";
  return html`<div class="notice ${tone}" role="${role}"><p>${words}</p>${action}</div>`;
}

/** The product's messages set commands between backticks. */
export function withCommands(message: string): Content {
  return message
    .split(/`((?:\/?desk|npm)\b[^`]*)`/)
    .map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

/** The attributes of an element that keeps itself current. It must be drawn even while it is empty. */
export function live(id: string, ...topics: Topic[]): Html {
  return html`id="${id}" data-live="${topics.join(" ")}"`;
}

/** The script shows these. */
const CONNECTION = html`
  <div id="stale" class="notice waiting" hidden><p><span id="stale-news"></span> What you see has been left as it was.</p><a id="stale-link" class="button" href=".">Show it as it is now</a></div>
  <div id="lost" class="notice waiting" hidden><p>Connection lost, so this may be out of date. Reconnecting…</p></div>
  <div id="signed-out" class="notice bad" hidden><p>Your sign-in has ended, so this is out of date. Run <code>desk login</code>.</p></div>`;

function account(visit: Visit, viewer: Viewer): Html {
  const signOut = html`<button class="plain">Sign out</button>`;
  return html`<div class="account">
    <button type="button" id="notify" class="plain wide-only" hidden>Notify me</button>
    ${keysHelp(viewer)}
    <span class="quiet">${viewer.name}</span>
    ${form(visit, "/logout", {}, signOut)}
  </div>`;
}

interface Layout {
  isWide?: boolean;
  /** Notices for the foot of the window. */
  docked?: Content;
}

export function page(
  visit: Visit,
  title: string,
  content: Content,
  { isWide, docked }: Layout = {},
): Html {
  const { base, viewer, address } = visit;
  const count = viewer?.waiting.toLocaleString("en-US") ?? "0";
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <title>${count !== "0" && `(${count}) `}${title} · Decision Desk</title>
  <link rel="icon" href="${base}/assets/icon.svg">
  ${STYLESHEETS.map((name) => html`<link rel="stylesheet" href="${base}/assets/${name}">`)}
  <script type="module" src="${base}/assets/main.js"${visit.isLost && html` blocking="render"`}></script>
</head>
<body${visit.viewer && html` data-now="${visit.now}"`}${visit.isLost && " data-lost"}${address && html` data-address="${base}${address}"`}>
  <header class="top">
    <a class="brand" href="${base}/"><img src="${base}/assets/icon.svg" alt="" width="24" height="24">Decision Desk</a>
    ${viewer && [navigation(visit, viewer), account(visit, viewer)]}
  </header>
  <main${isWide && html` class="wide"`}>
    ${content}
    <div class="dock" aria-live="polite">${visit.banner}${docked}${viewer && CONNECTION}</div>
  </main>
  ${visit.isSettling && html`<div class="settling"></div>`}
</body>
</html>`;
}
