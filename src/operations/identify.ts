import type { Records } from "../ledger/ledger.ts";
import { tokens } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import { type Act, type Actor, originOf, proofOf } from "../team/actor.ts";
import { isManager } from "../team/authority.ts";
import { personWithChatId } from "../team/team.ts";
import type { Holder } from "../team/tokens.ts";
import type { Desk } from "./desk.ts";

export type Agent = Extract<Holder, { kind: "agent" }>;
export type Caller = Exclude<Holder, { kind: "owner" }>;

/** Who the actor is now. Pass a transaction, and its write fails if the token is revoked meanwhile. */
export async function identify(
  desk: Desk,
  actor: Actor,
  records: Records = desk.ledger,
): Promise<Caller> {
  const origin = originOf(actor);
  if ("chatId" in origin) {
    const { team } = desk.config;
    if (origin.outsider) {
      throw new Refusal("forbidden", "This desk is for another workspace.");
    }
    const person = personWithChatId(team, origin.surface, origin.chatId);
    if (person) return { kind: "person", name: person.name };
    throw new Refusal(
      "forbidden",
      `You are not in this desk's team, so you may not decide or see anything here. To be added, give your id ${origin.chatId} to ${team.managers.join(" or ")}.`,
    );
  }

  const token = await records.get(tokens, origin.token);
  if (!token || token.revokedAt !== undefined) {
    throw new Refusal(
      "unauthenticated",
      "This token is unknown or revoked. Make one with `desk token create`.",
    );
  }
  if (token.kind === "agent") return token;
  const { team } = desk.config;
  const name = token.kind === "owner" ? team.managers[0] : token.name;
  if (name && team.people.has(name)) return { kind: "person", name };
  throw new Refusal("forbidden", `${name} is no longer in the team file.`);
}

export async function asAgent(desk: Desk, actor: Actor, records?: Records) {
  const caller = await identify(desk, actor, records);
  if (caller.kind === "agent") return caller;
  throw new Refusal(
    "forbidden",
    "This needs an agent's token. Make one with `desk token create --agent NAME`.",
  );
}

export async function asPerson(
  desk: Desk,
  actor: Actor,
  records?: Records,
): Promise<Act> {
  const caller = await identify(desk, actor, records);
  if (caller.kind === "person") {
    return { person: caller.name, ...proofOf(actor), at: desk.now() };
  }
  throw new Refusal(
    "forbidden",
    "An agent's token can ask and report, but this needs a person's.",
  );
}

export async function asManager(desk: Desk, actor: Actor, records?: Records) {
  const act = await asPerson(desk, actor, records);
  const { team } = desk.config;
  if (isManager(team, act.person)) return act;
  throw new Refusal(
    "forbidden",
    `Only a manager may do this. Ask ${team.managers.join(" or ")}.`,
  );
}
