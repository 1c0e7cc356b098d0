// The target of a call to a tool: the arguments that name a repository, a branch, a recipient and so on.
import type { Call } from "../../calls/call.ts";
import type { Json } from "../../input/json.ts";
import { isProtected } from "../commands/readers/git.ts";
import type { CallContext } from "../context.ts";
import { BUILT_IN } from "../tools/data.ts";
import { wordsOf } from "../tools/name.ts";
import { isDeployingBranch } from "./repository.ts";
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
const SENDS = oneWordOf(TARGETS["sending-tools"]);
const PUBLISHES = oneWordOf(TARGETS["publishing-tools"]);
const CONTENT = oneWordOf(TARGETS.content);
const FORGE = /git|bitbucket|forgejo|devops/i;
const REPOSITORY_PAGE =
  /^https:\/\/(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)\/[^/?#]+\/[^/?#]+/i;
const DEFAULT_BRANCH = "the default branch";
const MAX_DEPTH = 4;

interface Named {
  kind: string;
  /** The argument's dot path, without the indexes of lists. */
  path: string;
  text: string;
}

/** With `isMessage`, every value but the message's own content counts as its recipient. */
function namedIn(
  value: Json,
  keys: string[],
  isMessage = false,
  depth = 0,
): Named[] {
  if (value === null || value === "" || depth > MAX_DEPTH) return [];
  if (Array.isArray(value))
    return value.flatMap((one) => namedIn(one, keys, isMessage, depth + 1));
  const key = wordsOf(keys.at(-1) ?? "").join("-");
  const [kind] = KINDS.find(([, pattern]) => pattern.test(key)) ?? [];
  const path = keys.join(".");
  // An address further down is more likely a link in the text than where the call goes.
  if (kind && (kind !== "host" || keys.length === 1)) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return [{ kind, path, text }];
  }
  const isContent = CONTENT.test(key);
  if (typeof value !== "object") {
    const isRecipient = isMessage && !isContent && typeof value !== "boolean";
    return isRecipient ? [{ kind: "recipient", path, text: `${value}` }] : [];
  }
  // A `message` may be the whole mail, with its recipients.
  const isInMessage = isMessage && (!isContent || key === "message");
  return Object.entries(value).flatMap(([name, one]) =>
    namedIn(one, [...keys, name], isInMessage, depth + 1),
  );
}

const isRecipient = ({ kind }: Named) => kind === "recipient";

/** A tool that sends a message may call its recipient anything, such as `jid` or `contact`. */
function namedBy(action: string, args: Json, fixed: string[]): Named[] {
  const named = namedIn(args, []);
  const sends = wordsOf(action).some((word) => SENDS.test(word));
  const isUnaddressed = sends && fixed.length === 0 && !named.some(isRecipient);
  return isUnaddressed ? namedIn(args, [], true) : named;
}

/** The keys of the target are the arguments' dot paths. Those in `fixed` are left out. */
export function toolTarget(
  { connector, action, args }: Pick<Call, "connector" | "action" | "args">,
  context: CallContext,
  fixed: string[],
): Omit<Action, "name"> {
  if (BUILT_IN.has(connector.toLowerCase())) return { target: {} };
  const all = namedBy(action, args, fixed);
  const has = (kind: string) => all.some((one) => one.kind === kind);
  // GitLab calls a repository a project.
  const hasRepository =
    has("repository") || (has("account") && FORGE.test(connector));
  // To a browser's tools, `ref` is an element of the page.
  const named = all.filter(({ path }) => path !== "ref" || hasRepository);
  const commits =
    hasRepository && wordsOf(action).some((word) => COMMITS.test(word));
  if (commits && !has("branch"))
    named.push({ kind: "branch", path: "branch", text: DEFAULT_BRANCH });

  const isBranch = ({ kind }: Named) => kind === "branch" && hasRepository;
  const branchOf = ({ text }: Named) => text.replace(/^(?:refs\/)?heads\//, "");
  const isGuarded = (one: Named) =>
    [DEFAULT_BRANCH, "HEAD"].includes(one.text) ||
    isProtected(context, branchOf(one));
  const pinOf = (one: Named): Pin => {
    if (isBranch(one) && !isGuarded(one)) return [one.path, FEATURE_BRANCHES];
    if (one.kind !== "host") return [one.path, one.text];
    const start = REPOSITORY_PAGE.exec(one.text)?.[0] ?? serverIn(one.text);
    return [one.path, start ?? one.text];
  };
  const isFixed = ({ path }: Named) =>
    fixed.some((one) => `${path}.`.startsWith(`${one}.`));
  return {
    target: targetOf(named.filter((one) => !isFixed(one)).map(pinOf)),
    deploys: named.filter(isBranch).map(branchOf).some(isDeployingBranch),
    reach: named.filter(isBranch).some(isGuarded) ? "branch" : undefined,
  };
}

/**
 * Whether a tool does more than its effects say: it is told to force or to approve, it posts in public, or it
 * sends a stored draft, which does not show to whom.
 */
export function goesBeyondTarget({ action, args }: Call): boolean {
  const words = wordsOf(action);
  const named = namedIn(args, []);
  const forces = named.some(
    ({ path, text }) => /(?:^|\.)force$/i.test(path) && text !== "false",
  );
  const sendsDraft = words.includes("send") && words.includes("draft");
  const approves = /^approve/i.test(`${args.event}`);
  const publishes = words.some((word) => PUBLISHES.test(word));
  return (
    forces || approves || publishes || (sendsDraft && !named.some(isRecipient))
  );
}
