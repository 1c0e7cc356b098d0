// A pass lets `desk add` and `desk ask` work in an agent's shell, where there is no token. It stands
// for the hook's token, but only on the routes that add a finding or read the answer to one.

import { randomBytes } from "node:crypto";
import { ExpiringStore } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import type { TokenActor } from "../../team/actor.ts";
import { hashOfSecret } from "../../team/tokens.ts";
import { DAY } from "../../time/duration.ts";
import { asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { awaiting, newSession } from "./report.ts";
import { saveSession, sessionKey, sessions } from "./store.ts";

const PREFIX = "deskpass_";

interface Pass {
  /** The hash of the hook's token. */
  token: string;
  session: string;
}

const passes = new ExpiringStore<Pass>("session-passes", DAY);

export const isPass = (secret: string) => secret.startsWith(PREFIX);

export async function createPass(
  context: Context,
  actor: TokenActor,
  session: string,
): Promise<string> {
  await asAgent(context, actor);
  const secret = PREFIX + randomBytes(24).toString("hex");
  const pass = { token: actor.token, session };
  await passes.set(context.ledger.redis, hashOfSecret(secret), pass);
  return secret;
}

export async function readPass({ ledger }: Context, secret: string) {
  const pass = await passes.get(ledger.redis, hashOfSecret(secret));
  if (pass) return pass;
  throw new Refusal(
    "unauthenticated",
    "This command's pass has ended. Run the command again.",
  );
}

/** Has the answer to a finding go to the session that added it. */
export function awaitFinding(
  context: Context,
  actor: TokenActor,
  session: string,
  id: string,
): Promise<void> {
  return context.ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const key = sessionKey(agent, session);
    const before = await tx.get(sessions, key);
    const known = before ?? newSession(agent, session, context.now());
    saveSession(tx, key, before, awaiting(known, [id]));
  });
}
