import { joined, time, untrusted } from "../../../src/cards/message/message.ts";
import {
  type Activity,
  type ActivityRow,
  withActive,
} from "../../../src/operations/oversight/activity.ts";
import {
  type ActivityFilter,
  type AgentActivity,
  type KeyedRow,
  LATEST_SHOWN,
} from "../../../src/reports/recent.ts";
import { type Content, type Html, html } from "../html.ts";
import { callPath, withQuery } from "../paths.ts";
import { changesPanel } from "./changes.ts";
import {
  form,
  link,
  linkButton,
  live,
  type Visit,
  viewLink,
} from "./elements.ts";
import { page } from "./frame.ts";
import { pauseButton } from "./pause.ts";
import { spansHtml, textHtml, timeHtml } from "./spans.ts";
import { figure, table } from "./table.ts";

export const VERDICT_NAMES = {
  allow: "Ran unasked",
  ask: "Held",
  block: "Blocked",
};

const STATUS_WORDS: Record<NonNullable<KeyedRow["status"]>, string> = {
  allowed: "",
  blocked: "blocked",
  pending: "waiting",
  approved: "approved",
  used: "approved",
  lapsed: "approved, but not collected in time",
  succeeded: "succeeded",
  failed: "failed",
  denied: "denied",
  expired: "expired",
  cancelled: "withdrawn",
};

const pathOf = (filter: ActivityFilter) =>
  withQuery("/activity", { ...filter });

function pauseControl(visit: Visit, agent: string): Html {
  const isPaused = visit.pauses?.some(
    (pause) => (pause.agent ?? agent) === agent && !pause.connector,
  );
  // Resume is only in the banner. Here it could replace a Pause button just as someone presses it.
  if (isPaused) return html`<span class="paused status waiting">Paused</span>`;
  const button = html`<button aria-label="Pause ${agent}">Pause</button>`;
  return form(visit, "/pause", { agent, here: visit.here }, button);
}

function agentCells(
  visit: Visit,
  { agent, allow, ask, block, lastAt }: AgentActivity,
  filter: ActivityFilter,
): Content[] {
  return [
    html`<a id="agent-${encodeURIComponent(agent)}" href="${visit.base}${pathOf({ ...filter, agent })}">${agent}</a>`,
    ...[allow, ask, block].map(figure),
    timeHtml(visit, lastAt, "relative"),
    pauseControl(visit, agent),
  ];
}

function callHtml(visit: Visit, call: ActivityRow): Html {
  const { verdict, status, grant, decided_by: people = [] } = call;
  const tool = textHtml(call.tool);
  const by = grant ? "granted by " : "decided by ";
  const facts = joined([
    untrusted(call.agent),
    time(Date.parse(call.at), "relative"),
    status && verdict !== "block" && STATUS_WORDS[status],
    people.length > 0 && [by, untrusted(people.join(", "))],
    untrusted(call.place),
  ]);
  return html`<li class="entry" id="call-${call.key}" data-row>
    <span class="verdict ${verdict}">${VERDICT_NAMES[verdict]}</span>
    <div>
      <p class="title tool">${call.id ? link(visit, callPath(call.id), tool) : tool}</p>
      ${call.preview && html`<p class="detail">${textHtml(call.preview)}</p>`}
      ${call.editsInWords && html`<p class="detail">Edited: ${textHtml(call.editsInWords)}</p>`}
      <p class="quiet">${spansHtml(visit, facts)}</p>
    </div>
  </li>`;
}

function verdictChoices(visit: Visit, filter: ActivityFilter): Html {
  const verdicts = [undefined, "allow", "ask", "block"] as const;
  const links = verdicts.map((verdict) => {
    const label = verdict ? VERDICT_NAMES[verdict] : "All";
    const path = pathOf({ ...filter, verdict });
    return viewLink(visit, path, label, verdict === filter.verdict);
  });
  return html`<nav class="views" aria-label="Verdict">${links}</nav>`;
}

/** The page's script shows this notice while it holds back new rows. */
const HELD_STILL = html`<div id="held-still" class="notice neutral" hidden><p>New calls will show when the pointer leaves the list.</p></div>`;

const NO_CALLS = html`<section class="panel alone">
  <h2>No calls in the last 24 hours</h2>
  <p>Each call appears here as an agent makes it, whether it ran, was held or was blocked. <code>desk log</code> has the earlier ones.</p>
</section>`;

function logHtml(
  visit: Visit,
  { agents, calls, changes }: Activity,
  filter: ActivityFilter,
): Html {
  const { agent, verdict } = filter;
  const columns = [
    "Agent",
    ...Object.values(VERDICT_NAMES),
    "Last call",
    "Pause",
  ];
  const rows = agents.map((one) => agentCells(visit, one, filter));
  return html`
    <section class="panel part" id="agents">
      <h2>The last 24 hours</h2>
      ${table("Calls by agent", columns, rows)}
    </section>
    ${changesPanel(visit, changes)}
    <div class="bar">
      <h2>${agent ? ["Calls from ", textHtml(agent)] : "Latest calls"}</h2>
      ${agent && linkButton(visit, pathOf({ verdict }), "Every agent")}
      ${verdictChoices(visit, filter)}
    </div>
    ${
      calls.length > 0
        ? html`<ol class="panel rows" id="calls" aria-label="Calls">${calls.map((call) => callHtml(visit, call))}</ol>`
        : html`<p class="panel part">No such call in the last 24 hours.</p>`
    }
    ${calls.length === LATEST_SHOWN && html`<p class="quiet">These are the latest ${LATEST_SHOWN}. <code>desk log</code> has them all.</p>`}`;
}

export function activityPage(
  visit: Visit,
  activity: Activity,
  filter: ActivityFilter,
): Html {
  const agents = withActive(visit.viewer?.agents ?? [], activity);
  return page(
    visit,
    "Activity",
    html`
      <div class="bar"><h1>Activity</h1>${pauseButton(visit, agents)}</div>
      <div class="stack" ${live("activity", "calls", "pauses")} data-steady>
        ${activity.agents.length > 0 ? logHtml(visit, activity, filter) : [NO_CALLS, changesPanel(visit, activity.changes)]}
      </div>`,
    { docked: HELD_STILL },
  );
}
