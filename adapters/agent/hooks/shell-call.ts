// What the hook does around a shell command besides asking: it saves the workspace, tells the desk what
// the checkpoint covers, and leaves a ticket that holds the command to its verdict.

import type { Workspace } from "../../../src/calls/call.ts";
import { asksToLeaveSandbox, type Plan } from "../../../src/calls/plan.ts";
import { innermost, realPath } from "../../../src/input/paths.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { fetchPlanWithFacts } from "../checkouts.ts";
import {
  coverage,
  recordCheckpoint,
  type Snapshot,
  saveWorkspace,
} from "../checkpoints/checkpoint.ts";
import type { Connection } from "../client/connection.ts";
import { findingsPath, sendFindings } from "../client/findings.ts";
import { mayJoinWorkspace } from "../git-files.ts";
import type { Pin } from "../pushes.ts";
import { repositoryAt, signsCommits } from "../sandbox/repository.ts";
import { readScripts } from "../sandbox/scripts.ts";
import { type Ticket, writeTicket } from "../sandbox/ticket.ts";
import { workspaceAt } from "../workspace.ts";
import type { ShellCommand } from "./coding-agent.ts";
import type { HookState } from "./state.ts";

const { existsSync, mkdirSync } = process.getBuiltinModule("node:fs");
const { basename, join, relative } = process.getBuiltinModule("node:path");
const { isDeepStrictEqual } = process.getBuiltinModule("node:util");

/** What the installer found and wrote. */
export interface SandboxSetup {
  /** The path of bwrap or of sandbox-exec. */
  program: string;
  runner: string;
}

/** Set for a hook that the installer set up on the agent's own machine. */
export interface LocalSetup {
  /** False after `--no-sandbox`. Checkpoints are still taken. */
  sandbox: SandboxSetup | false;
  packageFolder: string;
  /** The command that copies the hook to new worktrees. */
  coverWorktrees: string[];
}

interface Options {
  connection: Connection;
  state: HookState;
  local: LocalSetup;
  session?: string;
}

/** Without a checkpoint, whatever would lose a file is asked about. The person is told why, once. */
async function saveOrReport(root: string, { connection, state }: Options) {
  try {
    return await saveWorkspace(root);
  } catch (error) {
    const key = `checkpoint-${basename(root).slice(0, 60)}-${root.length}`;
    const wasReported = await state.take(key);
    await state.put(key, "reported");
    if (wasReported) return undefined;
    const title = `No checkpoint can be taken in ${basename(root)}`;
    const body = { key, title, detail: messageOf(error), severity: "P2" };
    const request = { method: "POST", path: findingsPath("checkpoints"), body };
    await sendFindings(connection, request).catch(() => {});
    return undefined;
  }
}

/** A snapshot of each checkout that the command may change, if one could be taken. */
type Snapshots = Map<string, Snapshot | undefined>;

async function saveAll(root: string, plan: Plan, options: Options) {
  const snapshots: Snapshots = new Map();
  if (!plan.changesWorkspace) return snapshots;
  const others = plan.changedFolders.filter(existsSync);
  for (const folder of [root, ...others])
    snapshots.set(folder, await saveOrReport(folder, options));
  return snapshots;
}

function coveredPaths(snapshots: Snapshots, { losses, buildOutput }: Plan) {
  const pattern = new RegExp(buildOutput, "is");
  const folders = [...snapshots.keys()];
  const covered = [...snapshots].flatMap(([folder, snapshot]) => {
    const own = losses.filter(
      ({ path }) => innermost(folders, path) === folder,
    );
    const results = coverage(folder, snapshot, own, (one) => pattern.test(one));
    return own.filter((_, at) => results[at]);
  });
  const paths = new Set(losses.map(({ path }) => path));
  for (const loss of losses)
    if (!covered.includes(loss)) paths.delete(loss.path);
  return [...paths];
}

/** A link that has taken a granted folder's place must not open whatever it points to. */
function grantedSites({ granted = [] }: Plan, home: string) {
  const realHome = realPath(home);
  return granted.flatMap((folder) => {
    const root = realPath(folder);
    const isItself = [folder, join(realHome, relative(home, folder))].includes(
      root,
    );
    if (!isItself || !mayJoinWorkspace(root, realHome)) return [];
    // Only a folder that exists can be made writable.
    mkdirSync(root, { recursive: true });
    return { root, repository: repositoryAt(root) };
  });
}

export function sandboxedFor(
  command: string,
  plan: Plan,
): Workspace["sandboxed"] {
  if (plan.isPrivileged) return false;
  return asksToLeaveSandbox(command) ? undefined : true;
}

function levelOf(plan: Plan, isApproved: boolean): Ticket["level"] {
  // A rule or a grant that allows such effects lets them happen, but never lets unseen code out.
  if (!isApproved && !plan.isOutward) return "closed";
  return plan.isPrivileged ? "none" : "open";
}

/** Call this before asking. `workspace` of the result goes into the call. */
export async function prepareShellCall(
  shell: ShellCommand,
  given: Workspace,
  options: Options,
) {
  const { connection, local } = options;
  const { cwd } = shell;
  const { root, home = "" } = given;
  const { sandbox } = local;
  if (sandbox && ![sandbox.program, sandbox.runner].every(existsSync)) {
    const message = `The sandbox needs ${sandbox.program} and ${sandbox.runner}, and one is gone. Install the hook again.`;
    throw new Refusal("unavailable", message);
  }
  const top = realPath(workspaceAt(shell.project).root);
  const planFor = (command: string) =>
    fetchPlanWithFacts(connection, {
      command,
      cwd,
      workspace: given,
      variables: sandbox ? Object.keys(process.env) : undefined,
      signs_commits: sandbox && signsCommits(top, home),
    });
  let plan = await planFor(shell.command);
  const route = sandbox && shell.route?.(sandbox.runner, plan);
  const save = () => saveAll(root, plan, options);
  // Git works while the desk is asked, unless the verdict depends on what it saves.
  let saving = save();
  const covers = plan.losses.length > 0 && coveredPaths(await saving, plan);
  const { scripts: files, sandbox: rules } = plan;
  const readShownScripts = () =>
    route && rules ? readScripts(files, root, cwd, rules) : undefined;
  const scripts = readShownScripts()?.scripts ?? [];
  const workspace: Workspace = {
    ...given,
    ...plan.facts,
    sandboxed: route ? sandboxedFor(shell.command, plan) : undefined,
    checkpoint: covers ? { covers } : undefined,
    scripts: scripts.length > 0 ? scripts : undefined,
  };

  /** Call this once the desk has said yes. `command` differs if the approver edited it. */
  async function release(command: string, isApproved: boolean, pins: Pin[]) {
    const approved = isApproved ? readShownScripts() : undefined;
    if (approved && !isDeepStrictEqual(approved.scripts, scripts)) {
      throw new Refusal(
        "conflict",
        "A script that the command runs has changed since the card was made, so the approval is void. Repeat the call to ask again.",
      );
    }
    if (command !== shell.command) plan = await planFor(command);
    // Files may have changed while a person decided.
    if (isApproved) saving = save();
    const confined = confine(command, levelOf(plan, isApproved), {
      approvedFiles: approved?.contents,
      pins,
    });
    for (const snapshot of (await saving).values())
      if (snapshot) await recordCheckpoint(snapshot, plan.maskedCommand);
    return confined;
  }

  function confine(
    command: string,
    level: Ticket["level"],
    approved: Pick<Ticket, "approvedFiles" | "pins">,
  ) {
    if (!sandbox || !route || !plan.sandbox) return undefined;
    const repository = repositoryAt(top);
    // Only a folder that exists can be made read-only.
    if (repository && route.settingsFolder)
      mkdirSync(join(shell.project, route.settingsFolder), { recursive: true });
    writeTicket({
      name: route.ticket,
      command,
      variables: { ...route.variables, folder: cwd },
      level,
      program: sandbox.program,
      plan,
      rules: plan.sandbox,
      site: {
        home: realPath(home),
        root: realPath(root),
        project: realPath(shell.project),
        repository,
        granted: level === "closed" ? grantedSites(plan, home) : [],
        session: options.session,
        packageFolder: local.packageFolder,
        notes: plan.notes,
        isReadOnly: route.isReadOnly,
      },
      connection,
      ...approved,
      coverWorktrees: local.coverWorktrees,
    });
    const { runsUnseenCode } = plan;
    const running = { ticket: route.ticket, level, runsUnseenCode };
    return { running, rewritten: route.rewrite?.(command) };
  }
  return { workspace, plan, release };
}
