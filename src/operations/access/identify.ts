// Finds out who is behind a token, a chat account or a web session. This is checked on every
// operation, so a revoked token or an edit of the team file counts at once.

import type { Records } from "../../ledger/ledger.ts";
import { tokens } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { type Act, type Actor, originOf, proofOf } from "../../team/actor.ts";
import { hasChatGroupsOn } from "../../team/chat-groups.ts";
import { isManager, personWithChatId } from "../../team/team.ts";
import type { Holder } from "../../team/tokens.ts";
import type { Context } from "../context.ts";
import { memberships } from "./roster.ts";

export type Agent = Extract<Holder, { kind: "agent" }>;
export type Caller = Exclude<Holder, { kind: "owner" }>;

/** The local owner's token acts as the person named in `owner`, or else as the first manager. */
async function holderOf(
  context: Context,
  actor: Actor,
  records: Records,
  owner?: string,
): Promise<Caller> {
  const origin = originOf(actor);
  if ("chatId" in origin) {
    const { team } = context.config;
    if (origin.outsider) {
      throw new Refusal("forbidden", "This desk is for another workspace.");
    }
    const person = personWithChatId(team, origin.surface, origin.chatId);
    if (person) return { kind: "person", name: person.name };
    const limit = hasChatGroupsOn(team, origin.surface)
      ? "so you may not do this. A chat group's members decide only its calls, on their cards"
      : "so you may not decide or see anything here";
    throw new Refusal(
      "forbidden",
      `You are not in this desk's team, ${limit}. To be added, give your id ${origin.chatId} to ${team.managers.join(" or ")}.`,
    );
  }

  const token = await records.get(tokens, origin.token);
  const { team } = context.config;
  if (token?.kind === "person" && !team.people.has(token.name)) {
    throw noLongerInTeam(token.name);
  }
  if (!token || token.revokedAt !== undefined) {
    throw new Refusal(
      "unauthenticated",
      "This token is unknown or revoked. Make one with `desk token create`.",
    );
  }
  if (token.kind === "agent") return token;
  const name =
    token.kind === "person" ? token.name : (owner ?? team.managers[0]);
  if (name && team.people.has(name)) return { kind: "person", name };
  throw noLongerInTeam(name);
}

function noLongerInTeam(name: string | undefined): Refusal {
  return new Refusal("forbidden", `${name} is no longer in the team file.`);
}

/** Pass a transaction as `records`, and its commit fails if the token is revoked in the meantime. */
export async function identify(
  context: Context,
  actor: Actor,
  records: Records = context.ledger,
): Promise<Caller> {
  const member = "via" in actor ? actor.member : undefined;
  if (!member) return holderOf(context, actor, records);
  // A web session also ends if its person has left the team, even if the name is in use again.
  const [caller, membership] = await Promise.all([
    holderOf(context, actor, records, member.name),
    records.get(memberships, member.name),
  ]);
  if (caller.name === member.name && membership === member.membership) {
    return caller;
  }
  throw new Refusal(
    "unauthenticated",
    "This sign-in has ended. Get a new link with `desk login` or `/desk login`.",
  );
}

export async function asAgent(
  context: Context,
  actor: Actor,
  records?: Records,
) {
  const caller = await identify(context, actor, records);
  if (caller.kind === "agent") return caller;
  throw new Refusal(
    "forbidden",
    "This needs an agent's token. Make one with `desk token create --agent NAME`.",
  );
}

export async function asPerson(
  context: Context,
  actor: Actor,
  records?: Records,
): Promise<Act> {
  const caller = await identify(context, actor, records);
  if (caller.kind === "person") {
    return { person: caller.name, ...proofOf(actor), at: context.now() };
  }
  throw new Refusal(
    "forbidden",
    "This needs a person's token. An agent's token can only ask and report.",
  );
}

export async function asManager(
  context: Context,
  actor: Actor,
  records?: Records,
) {
  const act = await asPerson(context, actor, records);
  const { team } = context.config;
  if (isManager(team, act.person)) return act;
  throw new Refusal(
    "forbidden",
    `Only a manager may do this. Ask ${team.managers.join(" or ")}.`,
  );
}
