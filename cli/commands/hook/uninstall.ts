import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  readCredentials,
  removeHookFiles,
  writeCredentials,
} from "./credentials.ts";
import { installationsIn } from "./project.ts";
import { retireToken } from "./revoke.ts";
import { removeUnusedRule } from "./sandbox.ts";
import { scopeOf } from "./scope.ts";
import { planRemoval } from "./settings-file.ts";
import { removeGitHook } from "./worktrees.ts";

export async function uninstallHook(agent: CodingAgent, isUsers?: boolean) {
  const scope = await scopeOf(agent, isUsers);
  const hasHook = installationsIn(scope.installer, [scope.file]).length > 0;
  const files = hasHook ? [scope.file, ...scope.copies] : scope.copies;
  const removeHooks = planRemoval(scope, files);
  removeHooks();
  if (scope.project) removeGitHook(agent, scope.project);

  const total = { revoked: false, withdrawn: 0, faults: [] as string[] };
  for (const file of scope.oldCredentials) {
    // The file stays until its token is revoked, so that running the command again can finish the job.
    const { replaced: _replaced, ...credentials } = readCredentials(file);
    writeCredentials(file, { ...credentials, isRemoved: true });
    const { revoked, withdrawn, error } = await retireToken(scope, credentials);
    total.revoked ||= revoked;
    total.withdrawn += withdrawn;
    if (error) total.faults.push(error);
    else removeHookFiles(file);
  }
  removeUnusedRule(agent, scope.installer);
  const settings = files[0] ?? scope.file;
  return { settings, removed: files.length > 0, ...total };
}

export function uninstalledLines(
  uninstalled: Awaited<ReturnType<typeof uninstallHook>>,
): string[] {
  const { settings, removed, revoked, withdrawn, faults } = uninstalled;
  return [
    removed
      ? `The hook was removed from ${settings}.`
      : `${settings} has no such hook.`,
    revoked && "Its token is revoked.",
    withdrawn > 0 && `Held calls withdrawn: ${withdrawn}.`,
    ...faults,
    faults.length > 0 && "Run this command again when that desk answers.",
  ].filter((line) => typeof line === "string");
}
