// Ends a hook's token and its holds: through the service, or in the ledger if that is stopped.
import { existsSync } from "node:fs";
import {
  type Connection,
  send,
} from "../../../adapters/agent/client/connection.ts";
import { readList } from "../../../adapters/agent/client/findings.ts";
import * as client from "../../../adapters/agent/client/holds.ts";
import type { Workspace } from "../../../src/calls/call.ts";
import { tokens } from "../../../src/ledger/views/views.ts";
import { cancelHold } from "../../../src/operations/holds/close.ts";
import { listOwnHolds } from "../../../src/operations/holds/read.ts";
import {
  passOverIfEnded,
  revokeOwnToken,
} from "../../../src/operations/oversight/revoke-own.ts";
import { Refusal } from "../../../src/refusal.ts";
import { hashOfSecret } from "../../../src/team/tokens.ts";
import { withContext } from "../../service/open.ts";
import { readSettings } from "../../settings.ts";

export interface HeldCall {
  id: string;
  connector: string;
  workspace?: Workspace;
}

export interface Ending {
  /** Tokens of one name share their holds, so this picks the hook's own. */
  isHooks(hold: HeldCall): boolean;
  /** Another hook has the same token. */
  keepsToken: boolean;
}

interface Desk {
  holds(): Promise<HeldCall[]>;
  cancel(id: string): Promise<unknown>;
  revoke(): Promise<{ withdrawn?: unknown }>;
}

/** Gives the number of holds that were withdrawn. */
async function endAt(desk: Desk, { isHooks, keepsToken }: Ending) {
  const holds = (await desk.holds()).filter(isHooks);
  for (const { id } of holds) await desk.cancel(id).catch(passOverIfEnded);
  if (keepsToken) return holds.length;
  return holds.length + Number((await desk.revoke()).withdrawn ?? 0);
}

function serviceAt(connection: Connection): Desk {
  const request = { method: "POST", path: "/v1/token/revoke" } as const;
  return {
    holds: () => readList<HeldCall>(connection, "/v1/calls", "calls"),
    cancel: (id) => client.cancelHold(connection, id),
    revoke: async () => (await send(connection, { ...request, body: {} })).body,
  };
}

/** Nothing if the token is not this desk's. */
async function endInLedger(secret: string, ending: Ending) {
  const { redisUrl, dataDir } = readSettings();
  if (!redisUrl && !existsSync(dataDir)) return undefined;
  const actor = { surface: "cli", token: hashOfSecret(secret) } as const;
  return withContext(async (context) => {
    const token = await context.ledger.get(tokens, actor.token);
    if (!token) return undefined;
    if (token.revokedAt) return 0;
    const desk: Desk = {
      holds: () => listOwnHolds(context, actor),
      cancel: (id) => cancelHold(context, actor, id),
      revoke: () => revokeOwnToken(context, actor),
    };
    return endAt(desk, ending);
  });
}

/** Gives the number of holds that were withdrawn, and throws if the token may still work. */
export async function endToken(connection: Connection, ending: Ending) {
  try {
    return await endAt(serviceAt(connection), ending);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Another desk may have taken the address, so a 401 does not prove that the token is dead.
    const withdrawn = await endInLedger(connection.token, ending).catch(
      () => undefined,
    );
    if (withdrawn !== undefined) return withdrawn;
    if (error.code === "unauthenticated") return 0;
    throw error;
  }
}
