import { Refusal } from "../../refusal.ts";
import type { TokenActor } from "../../team/actor.ts";
import { idOfToken, ownsCall } from "../../team/tokens.ts";
import type { Context } from "../context.ts";
import { cancelHold } from "../holds/close.ts";
import { listOwnHolds } from "../holds/read.ts";
import { listTokens, revokeTokens } from "./tokens.ts";

/** An agent gives up its token. Its holds are withdrawn too, unless another token could collect them. */
export async function revokeOwnToken(context: Context, actor: TokenActor) {
  const holds = await listOwnHolds(context, actor);
  const others = (await listTokens(context)).filter(
    ({ hash, revokedAt }) => hash !== actor.token && !revokedAt,
  );
  const orphans = holds.filter(
    (hold) =>
      !hold.queue &&
      !others.some((token) => token.kind === "agent" && ownsCall(token, hold)),
  );
  for (const { id } of orphans)
    await cancelHold(context, actor, id).catch(ignoreIfEnded);
  await revokeTokens(context, idOfToken(actor.token));
  return { withdrawn: orphans.length };
}

/** Ignores the error for a hold that ended after it was listed and before it could be withdrawn. */
export function ignoreIfEnded(error: unknown): void {
  if (!(error instanceof Refusal && error.code === "conflict")) throw error;
}
