// Tells a hook how to save the workspace and confine a shell command. Nothing is decided or stored.
import { dirname, resolve } from "node:path";
import type { Plan, SandboxRules } from "../../calls/plan.ts";
import type { PlanRequest } from "../../calls/workspace.ts";
import { planOf } from "../../effects/plan.ts";
import { sandboxRules } from "../../effects/sandbox-rules.ts";
import type { Actor } from "../../team/actor.ts";
import { asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";

/** The policy's path is in the team file, so it can change while the desk runs. */
function deskFilesOf({ ownFiles, teamFile, config }: Context) {
  const { hidden = [], readOnly = [], variables = [] } = ownFiles ?? {};
  const { policyPath } = config;
  const policy =
    teamFile && policyPath ? [resolve(dirname(teamFile), policyPath)] : [];
  return { hidden, readOnly: [...readOnly, ...policy], variables };
}

export async function planCommand(
  context: Context,
  actor: Actor,
  { command, cwd, workspace, variables, signs_commits }: PlanRequest,
): Promise<Plan & { sandbox?: SandboxRules }> {
  await asAgent(context, actor);
  const { effectSettings, sandbox } = context.config.policy;
  const around = { ...effectSettings, cwd, workspace };
  const plan = planOf(command, around, signs_commits);
  const settings = {
    ...sandbox,
    read: [...sandbox.read, ...(plan.needs ?? [])],
  };
  return {
    ...plan,
    sandbox:
      variables && sandboxRules(settings, deskFilesOf(context), variables),
  };
}
