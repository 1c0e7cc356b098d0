// Says what each `git push` of a line would send, for the hook to look up in git.
import type { PlannedPush } from "../calls/plan.ts";
import { UNKNOWN_FOLDER } from "../shell/state.ts";
import { isKnown, type Value } from "../shell/value.ts";
import type { Command, Line } from "./commands/command.ts";

const OTHER_REPOSITORY = /^(?:--(?:git-dir|namespace)|GIT_(?:DIR|NAMESPACE)=)/;
const MOVES_REFS =
  /^(?:git (?:commit|merge|rebase|pull|cherry-pick|revert|am|reset|checkout|switch|tag|branch|worktree)|gh pr checkout|\w+ version)\b/;

const isPush = (command: Command) =>
  /^git push\b/.test(command.name ?? "") &&
  (command.has("share") || command.has("ship"));

function refOf(refspec: Value, { location }: Command) {
  if (!isKnown(refspec) || /\*|^\+?:$|^-/.test(refspec.text)) return {};
  const [source = "", target = source] = refspec.text
    .replace(/^\+/, "")
    .split(":");
  const branch = /^(?:HEAD|@)$/.test(target) ? location.branch : target;
  return { source, branch: branch?.replace(/^(?:refs\/)?heads\//, "") };
}

function pushesOf(command: Command): PlannedPush[] {
  const { args, words, assignments, location } = command;
  if (!args || args.has("--delete")) return [];
  const [remote, ...refspecs] = args.operands;
  const isElsewhere =
    location.cwd.includes(UNKNOWN_FOLDER) ||
    [...assignments, ...words].some(({ text }) => OTHER_REPOSITORY.test(text));
  const common = {
    cwd: isElsewhere ? undefined : location.cwd,
    remote: remote?.text,
  };
  const refs: Partial<PlannedPush>[] = refspecs
    .filter(({ text }) => text !== "tag")
    .map((refspec) => refOf(refspec, command));
  const sendsMany = args.has("--all", "--tags");
  const followsTags = words.some(({ text }) => text.startsWith("--fol"));
  if (refs.length === 0 && (!sendsMany || followsTags))
    refs.push({ source: "HEAD", branch: location.branch, isDefault: true });
  if (sendsMany) refs.push({});
  // An empty source deletes the branch, and so sends nothing.
  return refs
    .filter(({ source }) => source !== "")
    .map((ref) => ({ ...common, ...ref }));
}

export function plannedPushes({ commands, checkouts }: Line): PlannedPush[] {
  return commands.flatMap((command, at) => {
    if (!isPush(command)) return [];
    const after = commands
      .slice(0, at)
      .findLast((one) => !one.onlyReads && MOVES_REFS.test(one.name ?? ""));
    const { branch } = command.location;
    // Git is read before the line runs, when HEAD may still be another branch.
    const head =
      checkouts.length > 0 ? branch && `refs/heads/${branch}` : "HEAD";
    return pushesOf(command).map((push) => ({
      ...push,
      source: /^(?:HEAD|@)$/.test(push.source ?? "") ? head : push.source,
      after: after?.name,
    }));
  });
}
