// Sign-in links and web sessions. Each stands for one person, and ends when they leave the team or
// lose the token or chat account that made the link. They are not in the ledger, since losing one
// only signs a person out.

import { ExpiringStore, PLAIN_TEXT } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, originOf, type WebActor } from "../../team/actor.ts";
import { hashOfSecret, newSecret } from "../../team/tokens.ts";
import { DAY, MINUTE, SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { asPerson } from "./identify.ts";
import { membershipOf } from "./roster.ts";

export const LINK_LIFE = 10 * MINUTE;
export const SESSION_LIFE = 7 * DAY;
/** A used link works this much longer for the same browser, because a double click sends the form twice. */
export const SECOND_CLICK = 10 * SECOND;

/** By the hash of the link's code. */
const links = new ExpiringStore<WebActor>("link", LINK_LIFE);
/** Beside each used link, the hash of the secret of the browser that used it. */
const linkUsers = new ExpiringStore("link", LINK_LIFE, PLAIN_TEXT);
const sessions = new ExpiringStore<WebActor>("session:person", SESSION_LIFE);
const cookiePaths = new ExpiringStore("session:path", MINUTE, PLAIN_TEXT);

/** A session's id identifies it, but cannot be used to sign in. */
export const sessionIdOf = hashOfSecret;

/**
 * Makes a link that `signIn` accepts once. Merely opening it must not use it up, since chat apps
 * fetch links for previews.
 */
export async function signInLink(context: Context, actor: Actor) {
  const { person, at, membership } = await context.ledger.transact(
    async (tx) => {
      const act = await asPerson(context, actor, tx);
      return { ...act, membership: await membershipOf(tx, act.person) };
    },
  );
  const code = newSecret();
  await links.set(context.ledger.redis, hashOfSecret(code), {
    surface: "web",
    via: originOf(actor),
    member: { name: person, membership },
  });
  const url = `${context.url}/login?code=${code}`;
  return { url, person, expiresAt: at + LINK_LIFE };
}

/** Uses up a link's code, and returns the secret of a new session. `browser` is a secret that only one browser has. */
export async function signIn(
  context: Context,
  code: string,
  browser = newSecret(),
): Promise<string> {
  const actor = await useLink(context, code, browser);
  if (!actor?.member) {
    throw new Refusal(
      "unauthenticated",
      "This sign-in link has expired or was already used. Get a new one with `desk login` or `/desk login`.",
    );
  }
  await asPerson(context, actor);
  const secret = newSecret();
  await sessions.set(context.ledger.redis, sessionIdOf(secret), actor);
  return secret;
}

/** Whom the link stands for. Only the first browser to use it is told. */
async function useLink({ ledger }: Context, code: string, browser: string) {
  const { redis } = ledger;
  const id = hashOfSecret(code);
  const actor = await links.get(redis, id);
  if (!actor) return undefined;
  const user = hashOfSecret(browser);
  if (await linkUsers.setIfAbsent(redis, `${id}:taken`, user)) {
    await links.expireIn(redis, id, SECOND_CLICK);
    return actor;
  }
  const firstUser = await linkUsers.get(redis, `${id}:taken`);
  return firstUser === user ? actor : undefined;
}

/** A session that names no person, as the oldest did, would pass to whoever is first manager. */
export async function actorOfSession({ ledger }: Context, secret: string) {
  const actor = await sessions.get(ledger.redis, sessionIdOf(secret));
  return actor?.member ? actor : undefined;
}

export function signOut({ ledger }: Context, id: string) {
  return sessions.delete(ledger.redis, id);
}

/** Keeps the secret path of a new session's cookie until its browser asks for it. */
export function keepPrivatePath({ ledger }: Context, id: string, path: string) {
  return cookiePaths.set(ledger.redis, id, path);
}

/** Only the first request gets the path. */
export function takePrivatePath({ ledger }: Context, id: string) {
  return cookiePaths.take(ledger.redis, id);
}
