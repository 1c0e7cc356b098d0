// The target of a call to a tool: the arguments that name a repository, a branch, a recipient and so on.
import type { Call } from "../../calls/call.ts";
import type { Json } from "../../input/json.ts";
import { isProtected } from "../commands/readers/git.ts";
import type { CallContext } from "../context.ts";
import { BUILT_IN } from "../tools/data.ts";
import { wordsOf } from "../tools/name.ts";
import {
  type Action,
  FEATURE_BRANCHES,
  oneWordOf,
  TARGETS,
  targetOf,
} from "./target.ts";
import { type Pin, serverIn } from "./words.ts";

const KINDS = Object.entries(TARGETS.arguments).map(
  ([kind, keys]) => [kind, oneWordOf(keys)] as const,
);
const COMMITS = oneWordOf(TARGETS["committing-tools"]);
const DEFAULT_BRANCH = "the default branch";
const MAX_DEPTH = 4;

interface Named {
  kind: string;
  /** The argument's dot path, without the indexes of lists. */
  path: string;
  text: string;
}

function namedIn(value: Json, keys: string[], depth = 0): Named[] {
  if (value === null || value === "" || depth > MAX_DEPTH) return [];
  if (Array.isArray(value))
    return value.flatMap((one) => namedIn(one, keys, depth + 1));
  const key = wordsOf(keys.at(-1) ?? "").join("-");
  const [kind] = KINDS.find(([, pattern]) => pattern.test(key)) ?? [];
  // An address further down is more likely a link in the text than where the call goes.
  if (kind && (kind !== "host" || keys.length === 1)) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [{ kind, path: keys.join("."), text }];
  }
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, one]) =>
    namedIn(one, [...keys, name], depth + 1),
  );
}

/** The keys of the target are the arguments' dot paths. Those in `fixed` are left out. */
export function toolTarget(
  { connector, action, args }: Pick<Call, "connector" | "action" | "args">,
  context: CallContext,
  fixed: string[],
): Omit<Action, "name"> {
  if (BUILT_IN.has(connector.toLowerCase())) return { target: {} };
  const all = namedIn(args, []);
  const has = (kind: string) => all.some((one) => one.kind === kind);
  // To a browser's tools, `ref` is an element of the page.
  const named = all.filter(({ path }) => path !== "ref" || has("repository"));
  const commits =
    has("repository") && wordsOf(action).some((word) => COMMITS.test(word));
  if (commits && !has("branch"))
    named.push({ kind: "branch", path: "branch", text: DEFAULT_BRANCH });

  const isBranch = ({ kind }: Named) => kind === "branch" && has("repository");
  const isGuarded = ({ text }: Named) =>
    [DEFAULT_BRANCH, "HEAD"].includes(text) ||
    isProtected(context, text.replace(/^(?:refs\/)?heads\//, ""));
  const pinOf = (one: Named): Pin => {
    if (isBranch(one) && !isGuarded(one)) return [one.path, FEATURE_BRANCHES];
    return [one.path, (one.kind === "host" && serverIn(one.text)) || one.text];
  };
  const isFixed = ({ path }: Named) =>
    fixed.some((one) => `${path}.`.startsWith(`${one}.`));
  return {
    target: targetOf(named.filter((one) => !isFixed(one)).map(pinOf)),
    reach: named.filter(isBranch).some(isGuarded) ? "branch" : undefined,
  };
}

/**
 * Whether a tool does more than its name says: it is told to force or to approve, or it sends a stored draft,
 * which does not show to whom.
 */
export function goesBeyondTarget({ action, args }: Call): boolean {
  const words = wordsOf(action);
  const named = namedIn(args, []);
  const hasRecipient = named.some(({ kind }) => kind === "recipient");
  const forces = named.some(
    ({ path, text }) => /(?:^|\.)force$/i.test(path) && text !== "false",
  );
  const sendsDraft = words.includes("send") && words.includes("draft");
  const approves = /^approve/i.test(`${args.event}`);
  return forces || approves || (sendsDraft && !hasRecipient);
}
