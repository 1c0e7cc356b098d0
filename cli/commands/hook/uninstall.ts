import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { withSettings } from "../../../adapters/agent/hooks/hooks-file.ts";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import { messageOf } from "../../../src/refusal.ts";
import { hashOfSecret, idOfToken } from "../../../src/team/tokens.ts";
import { removeHookFiles } from "./command-line.ts";
import { isTracked } from "./git.ts";
import { installationsIn } from "./installed.ts";
import {
  addToRecord,
  credentialsFiles,
  type HookRecord,
  readRecord,
} from "./records.ts";
import { endToken, type HeldCall } from "./revoke.ts";
import {
  copiesOf,
  credentialsIn,
  isHeldBy,
  type Scope,
  scopeOf,
} from "./scope.ts";
import { textToEdit, writeSettings } from "./settings-file.ts";
import { removeGitHook } from "./worktrees.ts";

/** Gives the step that takes the hook out, so that a file at fault is refused before any is changed. */
export function planRemoval(scope: Scope, file: string): () => void {
  const before = textToEdit(file);
  const { replaced } = readRecord(scope.credentials);
  const without = scope.installer.withoutHook(file, before);
  const after = without && withSettings(without, replaced);
  const isEmptyCopy =
    file !== scope.file &&
    after.replace(/\s/g, "") === '{"hooks":{}}' &&
    !isTracked(file);
  return () => {
    if (after && !isEmptyCopy) return writeSettings(file, after);
    rmSync(file, { force: true });
    if (isEmptyCopy && readdirSync(dirname(file)).length === 0)
      rmdirSync(dirname(file));
  };
}

/** Revokes a token unless a hook still has it, and withdraws holds. A `fault` says what is left undone. */
export async function retire(
  { url, token, madeIn }: HookRecord,
  isHooks: (hold: HeldCall) => boolean,
) {
  // A token is lost with the data folder that it was made in.
  if (!url || !token || (madeIn && isDataFolderLost(madeIn)))
    return { revoked: false, withdrawn: 0 };
  const keepsToken = CODING_AGENTS.flatMap(credentialsFiles)
    .map(readRecord)
    .some((other) => other.token === token && !other.isRemoved);
  try {
    const withdrawn = await endToken({ url, token }, { isHooks, keepsToken });
    return { revoked: !keepsToken, withdrawn };
  } catch (error) {
    const undone = keepsToken
      ? "The hook's holds were not withdrawn"
      : `The hook's old token was not revoked, as \`desk token revoke ${idOfToken(hashOfSecret(token))}\` at that desk would do`;
    const fault = `${undone}. ${messageOf(error)}`;
    return { revoked: false, withdrawn: 0, fault };
  }
}

export async function uninstallHook(
  agent: CodingAgent,
  options: { user?: boolean },
) {
  const scope = await scopeOf(agent, options);
  const credentials = credentialsIn(scope);
  const hasHook = installationsIn(scope.installer, [scope.file]).length > 0;
  const files = [...(hasHook ? [scope.file] : []), ...copiesOf(scope)];
  const removals = files.map((file) => planRemoval(scope, file));
  for (const remove of removals) remove();
  if (scope.project) removeGitHook(agent, scope.project);

  const ended = { revoked: false, withdrawn: 0, faults: [] as string[] };
  for (const file of credentials) {
    addToRecord(file, { isRemoved: true, replaced: undefined });
    const end = await retire(readRecord(file), isHeldBy(scope));
    ended.revoked ||= end.revoked;
    ended.withdrawn += end.withdrawn;
    if (end.fault) ended.faults.push(end.fault);
    else removeHookFiles(file);
  }
  const settings = files[0] ?? scope.file;
  return { settings, removed: files.length > 0, ...ended };
}

export function uninstalledLines(
  uninstalled: Awaited<ReturnType<typeof uninstallHook>>,
): string[] {
  const { settings, removed, revoked, withdrawn, faults } = uninstalled;
  return [
    removed
      ? `The hook is out of ${settings}.`
      : `${settings} has no such hook.`,
    revoked && "Its token is revoked.",
    withdrawn > 0 && `Held calls withdrawn: ${withdrawn}.`,
    ...faults,
    faults.length > 0 && "Run this command again when that desk answers.",
  ].filter((line) => typeof line === "string");
}
