import type { Tone } from "../../../src/cards/message.ts";
import { STYLESHEETS } from "../assets.ts";
import { type Content, type Html, html } from "../html.ts";

/** What every page needs to know of the request. */
export interface Visit {
  /** The path of DESK_URL, for when a proxy serves the desk under one. */
  base: string;
  csrf: string;
  now: number;
  viewer?: Viewer;
  /** The page answers a press, and its buttons may have moved. */
  isSettling?: boolean;
}

export interface Viewer {
  name: string;
  timezone: string;
  isManager: boolean;
}

type Fields = Record<string, string | number | undefined>;

/** Everything that changes something is one of these. */
export function form(
  visit: Visit,
  path: string,
  fields: Fields,
  content: Content,
): Html {
  const hidden = Object.entries({ _csrf: visit.csrf, ...fields }).map(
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
): Html {
  return html`
    <button type="button" class="${look}" popovertarget="${id}">${label}</button>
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

export function page(visit: Visit, title: string, content: Content): Html {
  const { base, viewer } = visit;
  const signOut = html`<button class="plain">Sign out</button>`;
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <title>${title} · Decision Desk</title>
  <link rel="icon" href="${base}/assets/icon.svg">
  ${STYLESHEETS.map((name) => html`<link rel="stylesheet" href="${base}/assets/${name}">`)}
</head>
<body>
  <header class="top">
    <a class="brand" href="${base}/"><img src="${base}/assets/icon.svg" alt="" width="26" height="26">Decision Desk</a>
    ${viewer && [html`<span class="quiet">${viewer.name}</span>`, form(visit, "/logout", {}, signOut)]}
  </header>
  <main>${content}</main>
  ${visit.isSettling && html`<div class="settling"></div>`}
</body>
</html>`;
}
