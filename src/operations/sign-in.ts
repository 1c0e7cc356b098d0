// Sign-in links and web sessions. Both stand for the token or chat account that made the link,
// so they end with it. They are plain keys that expire: losing one only signs a person out.
import { reaching } from "../ledger/connection.ts";
import { Refusal } from "../refusal.ts";
import { type Actor, originOf, type WebActor } from "../team/actor.ts";
import { hashOfSecret, newSecret } from "../team/tokens.ts";
import { DAY, MINUTE } from "../time/duration.ts";
import type { Desk } from "./desk.ts";
import { asPerson } from "./identify.ts";

export const LINK_LIFE = 10 * MINUTE;
export const SESSION_LIFE = 7 * DAY;

const linkKey = (code: string) => `desk:link:${hashOfSecret(code)}`;
const sessionKey = (secret: string) => `desk:session:${hashOfSecret(secret)}`;

/** The link is `/login?code=CODE`. Opening it must spend nothing. */
export async function signInLink(desk: Desk, actor: Actor) {
  const { person, at } = await asPerson(desk, actor);
  const code = newSecret();
  const origin = JSON.stringify(originOf(actor));
  await reaching(desk.ledger.redis.set(linkKey(code), origin, "PX", LINK_LIFE));
  const url = `${desk.url}/login?code=${code}`;
  return { url, person, expiresAt: at + LINK_LIFE };
}

/** Spends a link's code, and returns the secret of a new session. */
export async function signIn(desk: Desk, code: string): Promise<string> {
  const { redis } = desk.ledger;
  const origin = await reaching(redis.getdel(linkKey(code)));
  if (!origin) {
    throw new Refusal(
      "unauthenticated",
      "This sign-in link has expired or was already used. Get a new one with `desk login` or `/desk login`.",
    );
  }
  await asPerson(desk, { surface: "web", via: JSON.parse(origin) });
  const secret = newSecret();
  await reaching(redis.set(sessionKey(secret), origin, "PX", SESSION_LIFE));
  return secret;
}

export async function actorOfSession(
  desk: Desk,
  secret: string,
): Promise<WebActor | undefined> {
  const origin = await reaching(desk.ledger.redis.get(sessionKey(secret)));
  return origin ? { surface: "web", via: JSON.parse(origin) } : undefined;
}

export async function signOut(desk: Desk, secret: string): Promise<void> {
  await reaching(desk.ledger.redis.del(sessionKey(secret)));
}
