import type { PlatformName } from "./team.ts";

/** Someone at a chat platform, who may or may not be in the team. */
export interface ChatActor {
  surface: PlatformName;
  chatId: string;
  /** The platform says they belong to another workspace. */
  outsider?: boolean;
}

/** The holder of a token, or of a web session that one began. */
export interface TokenActor {
  surface: "api" | "cli" | "web";
  /** The token's hash. */
  token: string;
}

/** Whoever asks for an operation. Operations look up who that is, each time. */
export type Actor = ChatActor | TokenActor;

/** A person's deed as the ledger keeps it, with the proof of who they were. */
export interface Act {
  person: string;
  surface: Actor["surface"];
  /** On the web these are of the token or chat account that made the sign-in link. */
  chatId?: string;
  token?: string;
  at: number;
}
