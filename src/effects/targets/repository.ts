// The targets of `git push`, and of the commands that talk to a repository's host.
import { UNKNOWN_FOLDER } from "../../shell/state.ts";
import { GAP, isOption, type Value } from "../../shell/value.ts";
import { own } from "../catalogue/entry.ts";
import type { Arguments } from "../commands/arguments.ts";
import type { Command } from "../commands/command.ts";
import { foldersOf, otherCheckoutAt } from "./folder.ts";
import {
  ACTIONS,
  type Action,
  ANY_REPOSITORY,
  FEATURE_BRANCHES,
  oneWordOf,
  TARGETS,
  targetOf,
} from "./target.ts";
import {
  namedTargets,
  nameOf,
  type Pin,
  switchesIn,
  textsOf,
} from "./words.ts";

const PLAIN_PUSH = oneWordOf(TARGETS.git["plain-push"]);
const LEASE = oneWordOf(TARGETS.git.leases);
const DEPLOYING_REMOTE = oneWordOf(TARGETS.git["deploying-remotes"], "i");
const DEPLOYING_BRANCH = oneWordOf(TARGETS.git["deploying-branches"], "i");
const THREAD_MUTATION = oneWordOf(TARGETS.git["thread-mutations"]);
const NESTED_CHECKOUT = /^.*\/(?:vendor|submodules|third[_-]party)\/[^/]+/;
const REPOSITORY_ADDRESS =
  /^(?:[a-z+]+:\/\/(?:[^@/]*@)?([^/:]+)(?::\d+)?\/|(?:[^@/]+@)?([^/:]+):)(\S+)$/i;

export const isDeployingBranch = (name: string) => DEPLOYING_BRANCH.test(name);

/** The checkout that the command runs in, unless that is the workspace's own repository. */
function otherCheckout(command: Command): string | undefined {
  const { cwd } = command.location;
  const { context, root } = command.line;
  if (cwd.includes(GAP) || (root && cwd.includes(UNKNOWN_FOLDER))) return GAP;
  const real = context.workspace?.links?.[cwd] ?? cwd;
  const found = otherCheckoutAt(real, context);
  if (found) return found;
  if (command.placesOf(".").join() === "workspace")
    return NESTED_CHECKOUT.exec(cwd.replace(root ?? "", ""))?.[0];
  if (!root && cwd.startsWith(UNKNOWN_FOLDER)) return undefined;
  return foldersOf([{ path: cwd, isFolder: true }], context)?.[0] ?? real;
}

/** Where a push that names no remote goes. The line may have left the branch that the hook saw. */
function defaultRemote({ line, location }: Command): string {
  const { remotes = {}, push_remote, branch } = line.context.workspace ?? {};
  const isAsSeen =
    location.branch === branch &&
    !line.commands.some((one) => one.name === "git branch" && !one.onlyReads);
  const [only = "origin", second] = Object.keys(remotes);
  if (isAsSeen && push_remote) return push_remote;
  return second ? GAP : only;
}

/** Undefined unless it only sends branches, with no option beyond a lease. */
export function plainPush(
  command: Command,
  args: Arguments,
): Action | undefined {
  const options = textsOf(args.words.filter(isOption)).map(nameOf);
  const others = options.filter((one) => !PLAIN_PUSH.test(one) && one !== "-C");
  const isLeased = others.length > 0;
  const { pushes } = command;
  if (!others.every((one) => LEASE.test(one)) || pushes.length === 0) return;
  if (pushes.length < args.operands.length - 1) return undefined;

  const checkout = otherCheckout(command);
  const remote =
    args.operands[0]?.text ??
    (checkout ? "its default remote" : defaultRemote(command));
  const { remotes } = command.line.context.workspace ?? {};
  const address = checkout ? undefined : own(remotes, remote);
  const guarded = pushes.filter((one) => one.isProtected);
  const deploys =
    DEPLOYING_REMOTE.test(remote) ||
    pushes.some(({ branch }) => isDeployingBranch(branch));
  const isPlain = !isLeased && !command.sendsOutside;
  return {
    name: isLeased ? ACTIONS.leasedPush : ACTIONS.push,
    target: targetOf([
      ["remote", remote],
      ["address", address],
      ["checkout", checkout],
      ...pushes.map(
        (one): Pin => [
          "branch",
          one.isProtected ? one.branch : FEATURE_BRANCHES,
        ],
      ),
    ]),
    deploys,
    reach: guarded.length > 0 && isPlain ? "branch" : undefined,
  };
}

/** `acme/shop` for a repository on GitHub or GitLab, however it is written. Any other keeps its host. */
function repositoryName(text: string): string {
  const [, urlHost, sshHost, path] = REPOSITORY_ADDRESS.exec(text) ?? [];
  const name = path ? `${urlHost ?? sshHost}/${path}` : text;
  return name
    .replace(/\/(?:-|pull|issues|discussions)\/.*|#\d+$|(?:\.git)?\/?$/s, "")
    .replace(/^(?:www\.)?git(?:hub|lab)\.com\//i, "")
    .toLowerCase();
}

/** The repository that `gh` finds by itself. With several remotes, it could be any of them. */
function ownRepository(command: Command): Pin[] {
  const checkout = otherCheckout(command);
  if (checkout) return [["checkout", checkout]];
  const addresses = Object.values(
    command.line.context.workspace?.remotes ?? {},
  );
  const names = new Set(addresses.map(repositoryName));
  const key = names.size === 1 ? "repository" : "address";
  return [...names].map((name) => [key, name]);
}

/** A review approves if its body says so, and the body may be in a file that cannot be seen. */
function mayApprove(command: Command, args: Arguments): boolean {
  const bodies = args
    .valuesOf("--input")
    .map(({ text }) =>
      text === "-" ? command.input : command.contentOf(text),
    );
  const events = args
    .valuesOf("--field")
    .filter(({ text }) => text.startsWith("event="));
  return [...bodies, ...events].some(
    (one) => !one || /APPROVE|\\u00[45]|^event=@|\0/.test(one.text),
  );
}

function repositoriesInApi(command: Command, args: Arguments): Pin[] {
  const [{ text: endpoint } = { text: GAP }] = args.operands;
  if (/^\/?graphql$/.test(endpoint)) {
    const query = textsOf(args.valuesOf("--field")).join("\n");
    const names = query.match(/\b\w+(?=\s*\(\s*input\b)/g) ?? [GAP];
    const isThread = names.every((name) => THREAD_MUTATION.test(name));
    return [["repository", isThread ? ANY_REPOSITORY : GAP]];
  }
  const path = endpoint.replace(/^(?:https:\/\/api\.github\.com)?\//, "");
  const approves = /\/reviews\b/.test(path) && mayApprove(command, args);
  if (approves || /\/\.\.|%2e/i.test(path)) return [["repository", GAP]];
  const [, name = path] =
    /^(?:repos\/([^/]+\/[^/]+)|projects\/[^/]+)/.exec(path) ?? [];
  if (/^projects\/:(?:id|fullpath)\//.test(path)) return ownRepository(command);
  if (/^(?:\{owner\}\/\{repo\}|:owner\/:repo)$/.test(name))
    return ownRepository(command);
  const project = /^projects\/([^/]+)/.exec(path)?.[1];
  return [["repository", (project ?? name).toLowerCase()]];
}

/** An operand may be a number, a branch, a URL, or `owner/name`. */
function repositoriesInOperands(args: Arguments): Pin[] {
  const followsOption = (word: Value) => {
    const before = args.words[args.words.indexOf(word) - 1];
    return before !== undefined && isOption(before);
  };
  return args.operands.flatMap((word): Pin[] => {
    const isAddress = /^(?:https?:\/\/\S+|[\w.-]+\/[\w.-]+#\d+)$/.test(
      word.text,
    );
    const couldBeAddress =
      word.isArbitrary && word.text.startsWith(GAP) && !followsOption(word);
    const isRepository =
      isAddress || couldBeAddress || args.subcommands[0] === "repo";
    return isRepository ? [["repository", repositoryName(word.text)]] : [];
  });
}

/** For `gh` and `glab`. */
export function forgeAction(command: Command, args: Arguments): Action {
  const { pins, rest } = namedTargets(command, args.words);
  const isApi = args.subcommands[0] === "api";
  const given = pins.map(
    ([key, value = ""]): Pin =>
      key === "repository" ? [key, repositoryName(value)] : [key, value],
  );
  const named = [
    ...given,
    ...(isApi
      ? repositoriesInApi(command, args)
      : repositoriesInOperands(args)),
  ];
  const isNamed = isApi || named.some(([key]) => key === "repository");
  return {
    name: command.name ?? GAP,
    target: targetOf([
      ...named,
      ...(isNamed ? [] : ownRepository(command)),
      // Here `-f` is a field of a request, or fills in a pull request's text.
      ...switchesIn(rest.filter(({ text }) => text !== "-f")),
    ]),
  };
}
