import { hasChatId, type Team } from "./team.ts";

/** Someone at a chat platform, who may or may not be in the team. */
export interface ChatActor {
  /** The platform's name. */
  surface: string;
  chatId: string;
  /** The platform says they belong to another workspace. */
  outsider?: boolean;
}

export interface TokenActor {
  surface: "api" | "cli";
  /** The token's hash. */
  token: string;
}

/** A browser. It stands for the person who made its sign-in link, and never for anyone else. */
export interface WebActor {
  surface: "web";
  via: ChatActor | TokenActor;
  /** Who `via` was at sign-in. Absent for a person's token, which always names the same person. */
  member?: { name: string; membership: string };
}

/** The credentials behind a request. Each operation looks up afresh which person or agent they belong to. */
export type Actor = ChatActor | TokenActor | WebActor;

/** The surface of an answer in a coding agent's own dialog. Its token is the hook's, which reported the answer. */
export const TERMINAL = "terminal";

/** Where an action was taken, and with which chat account or token. */
export interface Proof {
  surface: Actor["surface"];
  chatId?: string;
  token?: string;
}

/** A person's action, as the ledger stores it. */
export interface Act extends Proof {
  person: string;
  at: number;
}

export function originOf(actor: Actor): ChatActor | TokenActor {
  return "via" in actor ? actor.via : actor;
}

export function proofOf(actor: Actor): Proof {
  const origin = originOf(actor);
  return "token" in origin
    ? { surface: actor.surface, token: origin.token }
    : { surface: actor.surface, chatId: origin.chatId };
}

/** Whether the chat account or token behind an action still belongs to its person. */
export function isStillAuthorised(
  act: Act,
  team: Team,
  revokedTokens: ReadonlySet<string>,
): boolean {
  const person = team.people.get(act.person);
  if (!person) return false;
  if (act.token) return !revokedTokens.has(act.token);
  return hasChatId(person, act.chatId);
}
