// Adds to a call what only the agent's machine knows.
import type { Workspace } from "../../../src/calls/call.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { CallRequest } from "../client/ask.ts";
import { fetchPlan } from "../client/plan.ts";
import { isUnchanged, readPushes } from "../pushes.ts";
import { PUSH_CHANGED } from "../sandbox/pins.ts";
import { withRepository } from "../workspace.ts";
import type { CallStep, HookEvent } from "./coding-agent.ts";
import { factsOfPathsIn } from "./links.ts";
import type { HookOptions } from "./options.ts";
import { ownProcessesIn } from "./processes.ts";
import { prepareShellCall } from "./shell-call.ts";
import { userRequestOf } from "./user-request.ts";

/** The mark is only a hint, so a home folder that cannot be written must not lose an approval. */
const ignore = () => undefined;

/** Marks a push that was held, until it runs. */
function heldPushKey(root: string, command: string): string {
  const { hash } = process.getBuiltinModule("node:crypto");
  return `push-${hash("sha256", `${root} ${command}`)}`;
}

/**
 * `describe` gives what is read only for a card, and is for a call that would be held. `release` is
 * for a shell command, and must be called once the desk has said yes.
 */
export async function prepareCall(
  step: CallStep,
  event: HookEvent,
  options: HookOptions,
) {
  const { call, shell } = step;
  const { agent, local, connection, state } = options;
  const { args = {}, session } = call;
  // An HTTP hook runs at the desk, which cannot look at the agent's machine.
  if (!call.workspace || options.workspace)
    return { workspace: call.workspace };
  const given: Workspace = {
    ...withRepository(call.workspace),
    agent_folder: agent.session.folder(),
  };
  const prepared =
    shell &&
    local &&
    (await prepareShellCall(shell, given, { ...options, local, session }));
  const searches = prepared?.plan.processSearches;
  const workspace: Workspace = {
    ...(prepared?.workspace ?? given),
    ...(shell
      ? ownProcessesIn({ ...shell, searches }, session, agent.session)
      : local && factsOfPathsIn(args, given)),
  };
  /** Git is read once, so that asking again cannot move the call off the commit on its card. */
  let read: ReturnType<typeof readPushes> | undefined;
  const pushKey =
    shell?.command.includes("push") && heldPushKey(given.root, shell.command);

  async function plannedPushes() {
    if (prepared || !shell || !pushKey) return prepared?.plan.pushes;
    const { command, cwd } = shell;
    const request = { command, cwd, workspace: given, signs_commits: false };
    return (await fetchPlan(connection, request)).pushes;
  }

  async function withPushes(): Promise<Workspace> {
    read ??= readPushes((await plannedPushes()) ?? [], workspace);
    if (read.pushes.length === 0) return workspace;
    if (pushKey) await state.put(pushKey, "held").catch(ignore);
    return { ...workspace, pushes: read.pushes };
  }

  async function describe(): Promise<Partial<CallRequest>> {
    const user_request = userRequestOf(event, agent.session);
    return { workspace: await withPushes(), user_request };
  }

  async function release(command: string, isApproved: boolean) {
    const held = (isApproved && read?.pins) || [];
    if (!held.every(isUnchanged)) throw new Refusal("conflict", PUSH_CHANGED);
    if (pushKey) await state.take(pushKey).catch(ignore);
    return prepared?.release(command, isApproved, held);
  }
  // A repeat must find its hold, whose scope has the commits. Otherwise a grant made from the card would
  // answer it, and the approval would stay uncollected.
  const isRepeat = pushKey && (await state.get(pushKey).catch(ignore));
  return {
    workspace: isRepeat ? await withPushes() : workspace,
    describe,
    release,
  };
}
