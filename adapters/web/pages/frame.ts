// What surrounds every page: the head, the tabs, the keyboard help and the notices at the bottom.
import { STYLESHEETS } from "../assets.ts";
import { type Content, type Html, html } from "../html.ts";
import { batchPath } from "../paths.ts";
import { awayBanner, awayButton } from "./away.ts";
import { form, link, live, type Viewer, type Visit } from "./elements.ts";
import { pauseBanner } from "./pause.ts";

/** A tab's `key` is typed after `g`. */
const TABS = [
  { label: "Desk", path: "/", key: "d" },
  { label: "Grants", path: "/grants", key: "g" },
  { label: "Activity", path: "/activity", key: "a", isForManagers: true },
  { label: "Insights", path: "/insights", key: "i", isForManagers: true },
];

const KEYS = [
  ["j k", "Open the next or the previous item"],
  ["Esc", "Back to the list"],
  ["a", "Go to Approve, below the whole call. Enter presses it"],
  ["d", "Deny: type a reason, then Ctrl+Enter"],
  ["e", "Resolve or answer"],
  ["s", "Defer"],
  ["c", "Acknowledge"],
  ["#", "Drop"],
  ["x", "Select a finding"],
  ["u", "Undo"],
  ["/", "Search"],
  ["?", "This help"],
];

/** Hidden until the script needs them. */
const CONNECTION_NOTICES = html`
  <div id="stale" class="notice waiting" hidden><p><span id="stale-news"></span> You are still seeing the earlier version.</p><a id="stale-link" class="button" href=".">Show it as it is now</a></div>
  <div id="lost" class="notice waiting" hidden><p>Connection lost, so this may be out of date. Reconnecting… <b id="not-sent" hidden>Nothing was sent. Press again once this notice has gone.</b></p></div>
  <div id="forbidden" class="notice bad" hidden><p>You may no longer see this page, so it is out of date.</p></div>
  <div id="signed-out" class="notice bad" hidden><p>Your sign-in has ended, so this is out of date. Run <code>desk login</code>.</p></div>`;

function keyboardHelp(tabs: typeof TABS): Html {
  const tabKeys = tabs.map(({ key, label }) => [`g ${key}`, `Go to ${label}`]);
  const rows = [...KEYS, ...tabKeys].map(
    ([keys = "", does]) =>
      html`<dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd> `)}</dt><dd>${does}</dd>`,
  );
  return html`
    <button type="button" class="plain scripted wide-only" popovertarget="keys" data-key="?">Keys</button>
    <div class="panel" popover id="keys" role="dialog" aria-label="Keyboard"><div class="fields">
      <h2>Keyboard</h2>
      <dl class="keys">${rows}</dl>
      <label class="choice"><input type="checkbox" id="keys-on" checked> Use these keys</label>
      <div class="buttons"><button type="button" popovertarget="keys" popovertargetaction="hide">Close</button></div>
    </div></div>`;
}

function navigation(visit: Visit, viewer: Viewer, count: Content): Html {
  const tabs = TABS.filter((tab) => viewer.isManager || !tab.isForManagers);
  const current = tabs.findLast((tab) => visit.path?.startsWith(tab.path));
  const badge = html`<span class="badge" ${live("waiting", "desk")}>${count}</span>`;
  const links = tabs.map(
    (tab) =>
      html`<a href="${visit.base}${tab.path}" data-key="g ${tab.key}"${tab === current && html` aria-current="page"`}>${tab.label} ${tab.path === "/" && badge}</a>`,
  );
  return html`<nav class="tabs" aria-label="Main">${links}</nav>
    <div class="account">
      <button type="button" id="notify" class="plain wide-only" hidden>Notify me</button>
      ${keyboardHelp(tabs)}
      ${awayButton(visit, viewer)}
      <span class="quiet">${viewer.name}</span>
      ${form(visit, "/logout", {}, html`<button class="plain">Sign out</button>`)}
    </div>`;
}

interface Layout {
  isWide?: boolean;
  /** Notices for the bottom of the window. */
  docked?: Content;
}

export function page(
  visit: Visit,
  title: string,
  content: Content,
  { isWide, docked }: Layout = {},
): Html {
  const { base, viewer, address, mayHaveSession } = visit;
  const count = viewer?.waiting ? viewer.waiting.toLocaleString("en-US") : "";
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <title>${count && `(${count}) `}${title} · Decision Desk</title>
  <link rel="icon" href="${base}/assets/icon.svg">
  ${STYLESHEETS.map((name) => html`<link rel="stylesheet" href="${base}/assets/${name}">`)}
  <script type="module" src="${base}/assets/main.js"${mayHaveSession && html` blocking="render"`}></script>
</head>
<body${viewer && html` data-now="${visit.now}" data-viewer="${viewer.name}"`}${mayHaveSession && " data-lost"}${address && html` data-address="${base}${address}"`}>
  <header class="top">
    <a class="brand" href="${base}/"><img src="${base}/assets/icon.svg" alt="" width="24" height="24">Decision Desk</a>
    ${viewer && navigation(visit, viewer, count)}
  </header>
  <main${isWide && html` class="wide"`}>
    ${content}
    <div class="dock" aria-live="polite">${viewer && [awayBanner(visit, viewer), pauseBanner(visit)]}${visit.confirmation}${docked}${viewer && CONNECTION_NOTICES}</div>
  </main>
  ${visit.followsPress && html`<div class="settling"></div>`}
</body>
</html>`;
}

/** A call or a batch on a page of its own. `batch` is the one that the call is in. */
export function itemPage(
  visit: Visit,
  title: string,
  content: Content,
  batch?: string,
): Html {
  const toBatch = batch && [
    " · ",
    link(visit, batchPath(batch), "Its batch", "quiet"),
  ];
  const back = html`<p>${link(visit, "/", "← Your desk", "quiet")}${toBatch}</p>`;
  return page(visit, title, [back, content]);
}

/** A page with only a heading and a few words. */
export function messagePage(
  visit: Visit,
  title: string,
  content: Content,
): Html {
  const panel = html`<section class="panel alone"><h1>${title}</h1>${content}</section>`;
  return page(visit, title, panel);
}
