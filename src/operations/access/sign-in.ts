// Sign-in links and web sessions. Both stand for one person, and end when they leave the team or
// lose the token or chat account that made the link. They are plain keys that expire: losing one
// only signs a person out.

import { keepFor } from "../../ledger/expiring.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { tokens } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, originOf, type WebActor } from "../../team/actor.ts";
import { hashOfSecret, newSecret } from "../../team/tokens.ts";
import { DAY, MINUTE, SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { asPerson } from "./identify.ts";
import { membershipOf } from "./roster.ts";

export const LINK_LIFE = 10 * MINUTE;
export const SESSION_LIFE = 7 * DAY;
/** A double click sends the form twice, and the browser heeds only the second answer. */
export const SECOND_CLICK = 10 * SECOND;

const linkKey = (code: string) => `desk:link:${hashOfSecret(code)}`;
/** Not `desk:session:ID`: the cookies of sessions that were stored there went to every port of the host. */
const sessionKey = (id: string) => `desk:session:person:${id}`;
const pathKey = (id: string) => `desk:session:path:${id}`;

/** It names a session, and cannot be used as one. */
export const sessionIdOf = hashOfSecret;

async function actorOf(
  context: Context,
  json: string | null,
): Promise<WebActor | undefined> {
  if (!json) return undefined;
  const stored: WebActor | WebActor["via"] = JSON.parse(json);
  if ("via" in stored) return stored;
  // An earlier release stored only the origin, and only a person's token says whose that was.
  const token =
    "token" in stored
      ? await context.ledger.get(tokens, stored.token)
      : undefined;
  return token?.kind === "person" ? { surface: "web", via: stored } : undefined;
}

/** The link is `/login?code=CODE`. Opening it must spend nothing. */
export async function signInLink(context: Context, actor: Actor) {
  const { person, at, membership } = await context.ledger.transact(
    async (tx) => {
      const act = await asPerson(context, actor, tx);
      return { ...act, membership: await membershipOf(tx, act.person) };
    },
  );
  const code = newSecret();
  const stored = JSON.stringify({
    surface: "web",
    via: originOf(actor),
    member: { name: person, membership },
  } satisfies WebActor);
  await keepFor(context.ledger.redis, linkKey(code), stored, LINK_LIFE);
  const url = `${context.url}/login?code=${code}`;
  return { url, person, expiresAt: at + LINK_LIFE };
}

/** What the link stands for. The first browser to ask keeps it for a moment, and no other gets it. */
async function spend(context: Context, code: string, browser: string) {
  const { redis } = context.ledger;
  const key = linkKey(code);
  const stored = await redis.get(key);
  if (!stored) return null;
  const [takenKey, taker] = [`${key}:taken`, hashOfSecret(browser)];
  if (await keepFor(redis, takenKey, taker, LINK_LIFE, { ifAbsent: true })) {
    await redis.pexpire(key, SECOND_CLICK);
    return stored;
  }
  return (await redis.get(takenKey)) === taker ? stored : null;
}

/** Spends a link's code, and returns the secret of a new session. `browser` is a secret that only one browser has. */
export async function signIn(
  context: Context,
  code: string,
  browser = newSecret(),
): Promise<string> {
  const { redis } = context.ledger;
  const stored = await orUnavailable(spend(context, code, browser));
  const actor = await actorOf(context, stored);
  if (!stored || !actor) {
    throw new Refusal(
      "unauthenticated",
      "This sign-in link has expired or was already used. Get a new one with `desk login` or `/desk login`.",
    );
  }
  await asPerson(context, actor);
  const secret = newSecret();
  await keepFor(redis, sessionKey(sessionIdOf(secret)), stored, SESSION_LIFE);
  return secret;
}

export async function actorOfSession(
  context: Context,
  secret: string,
): Promise<WebActor | undefined> {
  const key = sessionKey(sessionIdOf(secret));
  const stored = await orUnavailable(context.ledger.redis.get(key));
  return actorOf(context, stored);
}

export async function signOut(context: Context, id: string): Promise<void> {
  await orUnavailable(context.ledger.redis.del(sessionKey(id)));
}

/** Keeps the path of a new session's cookie until its browser comes for it. */
export async function keepPrivatePath(
  context: Context,
  id: string,
  path: string,
) {
  await keepFor(context.ledger.redis, pathKey(id), path, MINUTE);
}

/** Only the first to ask gets it. */
export function takePrivatePath(context: Context, id: string) {
  return orUnavailable(context.ledger.redis.getdel(pathKey(id)));
}
