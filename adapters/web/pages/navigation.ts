import { type Html, html } from "../html.ts";
import type { Viewer, Visit } from "./frame.ts";

interface Tab {
  label: string;
  path: string;
  /** FormValues after `g`. */
  key: string;
  isFor?(viewer: Viewer): boolean;
}

const manages = (viewer: Viewer) => viewer.isManager;

const TABS: Tab[] = [
  { label: "Desk", path: "/", key: "d" },
  { label: "Grants", path: "/grants", key: "g" },
  { label: "Activity", path: "/activity", key: "a", isFor: manages },
  { label: "Insights", path: "/insights", key: "i", isFor: manages },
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

const tabsFor = (viewer: Viewer) =>
  TABS.filter((tab) => tab.isFor?.(viewer) ?? true);

export function navigation({ base, path = "" }: Visit, viewer: Viewer): Html {
  const tabs = tabsFor(viewer);
  const current = tabs.findLast((tab) => path.startsWith(tab.path));
  const count = html`<span id="waiting" class="badge" data-live="desk">${viewer.waiting > 0 && viewer.waiting.toLocaleString("en-US")}</span>`;
  const links = tabs.map(
    (tab) =>
      html`<a href="${base}${tab.path}" data-key="g ${tab.key}"${tab === current && html` aria-current="page"`}>${tab.label} ${tab.path === "/" && count}</a>`,
  );
  return html`<nav class="tabs" aria-label="Main">${links}</nav>`;
}

export function keysHelp(viewer: Viewer): Html {
  const going = tabsFor(viewer).map(({ key, label }) => [
    `g ${key}`,
    `Go to ${label}`,
  ]);
  const rows = [...KEYS, ...going].map(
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
