// Says in a few words what a held call does, and in which project: "shop: push 3 commits to fix/tax".

import {
  type Call,
  type Push,
  projectOf,
  type Workspace,
} from "../calls/call.ts";
import { byImportance } from "../calls/preview.ts";
import {
  type Effect,
  EVERYDAY_EFFECTS,
  LEAVES_SANDBOX,
  type Part,
  PLAIN_WORDS,
} from "../effects/effect.ts";
import { ON_HOST, worstFirst } from "../effects/gravity.ts";
import { partsOfCall } from "../effects/tools/call.ts";
import { BUILT_IN } from "../effects/tools/data.ts";
import { wordsOf } from "../effects/tools/name.ts";
import type { Policy } from "../policy/policy.ts";
import { shorten } from "../text/shorten.ts";

const LONGEST_DEED = 70;
const LONGEST_LINE = 200;
/** The clause that gives the reason for a verdict, which the card has in full. */
const REMARK = /, (?:which|whose|where|since|and with|and would)\b.*/;
/** Descriptions that say less than the command's own words. */
const VAGUE =
  /^(?:May|Its?|Is|Has|Cannot|This|The)\b|^\S*[^s\s](?: |$)|^[^A-Z]/;

export function firstLineOf(text = "") {
  const [first = ""] = text.trim().split(/[\r\n]/, 1);
  return shorten(first, LONGEST_LINE) || undefined;
}

const LEADING_VERBS = /^\S+(?: (?:and|or) \w+s\b)?/;
const VERB_ENDING = /(?<=ch|sh|ss|x)es\b|s\b/g;

/** "Force-pushes to main" becomes "force-push to main". */
function asOrder(says: string): string {
  return says
    .replace(REMARK, "")
    .replace(LEADING_VERBS, (verbs) =>
      verbs.toLowerCase().replace(/ies\b/g, "ys").replace(VERB_ENDING, ""),
    );
}

/** The start of a long path says least, but that of an address says most. */
function withShortPaths(text: string, { root, home }: Workspace): string {
  return text
    .replaceAll(`${root}/`, "")
    .replaceAll(`${home}/`, "~/")
    .replace(/(?<=^|[\s(])[~/]\S{20,}(?=\/[^\s/])/g, "…")
    .replace(/\s+/g, " ");
}

function withCommits(deed: string, pushes: Push[]): string {
  const [, verb, branch] = /^(\S*push) to ([^\s,]+)/.exec(deed) ?? [];
  const push = verb ? pushes.find((one) => one.branch === branch) : undefined;
  if (push?.after) return `${push.after.replace(/^git /, "")}, then ${deed}`;
  if (!push?.count) return deed;
  const commits = `${push.count} commit${push.count === 1 ? "" : "s"}`;
  return deed.replace(" to ", ` ${commits} to `);
}

/** What each part does that is more than everyday work, the worst first. */
function deedsOf(parts: Part[], pushes: Push[] = []): string[] {
  const traits = parts.flatMap((part) =>
    worstFirst(
      part.effects
        .filter((word) => !EVERYDAY_EFFECTS.includes(word))
        .map((word) => ({ word, says: part.says[word] ?? "", part })),
    ).slice(0, 1),
  );
  const deeds = worstFirst(traits).flatMap(({ word, says, part }) => {
    if (says === LEAVES_SANDBOX) return [];
    const [start = "", host] = ON_HOST.exec(says) ?? [];
    if (host) return `on ${host}, ${asOrder(says.slice(start.length))}`;
    const isExact = says !== PLAIN_WORDS[word as Effect] && !VAGUE.test(says);
    const deed = isExact ? withCommits(asOrder(says), pushes) : undefined;
    const command = part.words?.join(" ") ?? part.name;
    const isBare = !deed || word === "unknown" || /^run \S+$/.test(deed);
    return isBare && command ? `run ${command}` : (deed ?? []);
  });
  return [...new Set(deeds)];
}

/** For a call whose effects say nothing exact: its tool, and the first text that it is given. */
function toolDeed({ connector, action, args }: Call, isBuiltIn: boolean) {
  const { cwd: _cwd, ...given } = args;
  const [, value] =
    byImportance(given, []).find(([, one]) => one && typeof one === "string") ??
    [];
  const text = firstLineOf(`${value ?? ""}`.replace(/^\s*#.*\n/gm, "")) ?? "";
  const words = wordsOf(action).join(" ");
  if (!isBuiltIn) return `${words} in ${connector}${text && `: ${text}`}`;
  const isCommand = value === args.command && !words.includes("patch");
  return `${isCommand ? "run" : words} ${text}`.trim();
}

/** The call must be masked, since the result is stored. Undefined for a call that names no workspace. */
export function gistOf(policy: Policy, call: Call): string | undefined {
  const { workspace, connector } = call;
  if (!workspace) return undefined;
  const isBuiltIn = BUILT_IN.has(connector.toLowerCase());
  const parts = isBuiltIn ? partsOfCall(call, policy.effectSettings) : [];
  const [worst = toolDeed(call, isBuiltIn), ...others] = deedsOf(
    parts,
    workspace.pushes,
  );
  const deed = withShortPaths(worst, workspace);
  const more = others.length > 0 ? `, and ${others.length} more` : "";
  return `${projectOf(workspace)}: ${shorten(deed, LONGEST_DEED)}${more}`;
}
