// Adds to a call what only the agent's machine knows.
import type { Workspace } from "../../../src/calls/call.ts";
import { withRepository } from "../workspace.ts";
import type { CallStep } from "./coding-agent.ts";
import { factsOfPathsIn } from "./links.ts";
import type { HookOptions } from "./options.ts";
import { ownProcessesIn } from "./processes.ts";
import { prepareShellCall } from "./shell-call.ts";

/** `release` is for a shell command, and must be called once the desk has said yes. */
export async function prepareCall(step: CallStep, options: HookOptions) {
  const { call, shell } = step;
  const { agent, local } = options;
  const { args = {}, session } = call;
  // An HTTP hook runs at the desk, which cannot look at the agent's machine.
  if (!call.workspace || options.workspace)
    return { workspace: call.workspace, release: undefined };
  const given: Workspace = {
    ...withRepository(call.workspace),
    agent_folder: agent.session.folder(),
  };
  if (!shell) {
    const facts = local && factsOfPathsIn(args, given);
    return { workspace: { ...given, ...facts }, release: undefined };
  }
  const prepared =
    local &&
    (await prepareShellCall(shell, given, { ...options, local, session }));
  const stopping = { ...shell, searches: prepared?.plan.processSearches };
  const workspace = {
    ...(prepared?.workspace ?? given),
    ...ownProcessesIn(stopping, session, agent.session),
  };
  return { workspace, release: prepared?.release };
}
