// Revokes a hook's token and withdraws its holds: over HTTP, or in the ledger if the desk is stopped.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import type { Connection } from "../../../adapters/agent/client/connection.ts";
import * as client from "../../../adapters/agent/client/holds.ts";
import { send } from "../../../adapters/agent/client/http.ts";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import { tokens } from "../../../src/ledger/views/views.ts";
import { cancelHold } from "../../../src/operations/holds/close.ts";
import { listOwnHolds } from "../../../src/operations/holds/read.ts";
import {
  ignoreIfEnded,
  revokeOwnToken,
} from "../../../src/operations/oversight/revoke-own.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { hashOfSecret, idOfToken } from "../../../src/team/tokens.ts";
import { withContext } from "../../service/open.ts";
import { readSettings } from "../../settings.ts";
import {
  type Credentials,
  credentialsFiles,
  readCredentials,
} from "./credentials.ts";
import { installationsAt, projectAt } from "./project.ts";
import type { Scope } from "./scope.ts";

type Hold = Pick<client.OpenHold, "id" | "connector" | "workspace">;

interface Desk {
  holds(): Promise<Hold[]>;
  cancel(id: string): Promise<unknown>;
  revoke(): Promise<{ withdrawn?: unknown }>;
}

/** Returns the number of holds that it withdrew. */
type CleanUp = (desk: Desk) => Promise<number>;

/** Tokens of one name share their holds, so this tells which came through the hook in this scope. */
function cameThrough(scope: Scope, { connector, workspace }: Hold): boolean {
  const { agent, installer, project } = scope;
  const isOtherAgents = CODING_AGENTS.some(
    (other) => other !== agent && other.connector === connector,
  );
  if (!workspace || isOtherAgents) return false;
  const { root, home } = workspace;
  if (home && home !== resolve(homedir())) return false;
  if (!project) {
    const hooks = installationsAt(installer, projectAt(root).here);
    return hooks.every(({ isUsers }) => isUsers);
  }
  // A subfolder that still exists may be a repository of its own. One that is gone was a worktree.
  const isDeletedWorktree =
    !existsSync(root) && root.startsWith(project.id + sep);
  return (
    isDeletedWorktree || project.worktrees.some(({ folder }) => folder === root)
  );
}

/** Undefined if the token is not in the local desk's ledger. */
async function runInLedger(secret: string, cleanUp: CleanUp) {
  const { redisUrl, dataDir } = readSettings();
  if (!redisUrl && !existsSync(dataDir)) return undefined;
  const actor = { surface: "cli", token: hashOfSecret(secret) } as const;
  return withContext(async (context) => {
    const token = await context.ledger.get(tokens, actor.token);
    if (!token) return undefined;
    if (token.revokedAt) return 0;
    return cleanUp({
      holds: () => listOwnHolds(context, actor),
      cancel: (id) => cancelHold(context, actor, id),
      revoke: () => revokeOwnToken(context, actor),
    });
  });
}

/** Throws if the token may still work afterwards. */
async function runAtDesk(connection: Connection, cleanUp: CleanUp) {
  const revoke = { method: "POST", path: "/v1/token/revoke", body: {} };
  try {
    return await cleanUp({
      holds: () => client.listHolds(connection),
      cancel: (id) => client.cancelHold(connection, id),
      revoke: async () => (await send(connection, revoke)).body,
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Another desk may have taken over the address, so even a 401 does not prove that the token is dead.
    const withdrawn = await runInLedger(connection.token, cleanUp).catch(
      () => undefined,
    );
    if (withdrawn !== undefined) return withdrawn;
    if (error.code === "unauthenticated") return 0;
    throw error;
  }
}

/**
 * Withdraws a hook's holds, and revokes its token unless another hook uses it. `error` says what
 * was left undone.
 */
export async function retireToken(
  scope: Scope,
  { url, token, madeIn }: Credentials,
  keepsHold = (_id: string) => false,
) {
  // The token ceased to exist with the data folder that it was created in.
  if (!url || !token || (madeIn && isDataFolderLost(madeIn)))
    return { revoked: false, withdrawn: 0 };
  const isShared = CODING_AGENTS.flatMap(credentialsFiles)
    .map(readCredentials)
    .some((other) => other.token === token && !other.isRemoved);
  try {
    const withdrawn = await runAtDesk({ url, token }, async (desk) => {
      const holds = (await desk.holds()).filter(
        (hold) => !keepsHold(hold.id) && cameThrough(scope, hold),
      );
      for (const { id } of holds) await desk.cancel(id).catch(ignoreIfEnded);
      if (isShared) return holds.length;
      return holds.length + Number((await desk.revoke()).withdrawn ?? 0);
    });
    return { revoked: !isShared, withdrawn };
  } catch (cause) {
    const undone = isShared
      ? "The hook's holds were not withdrawn"
      : `The hook's old token was not revoked. To revoke it, run \`desk token revoke ${idOfToken(hashOfSecret(token))}\` at that desk`;
    const error = `${undone}. ${messageOf(cause)}`;
    return { revoked: false, withdrawn: 0, error };
  }
}
