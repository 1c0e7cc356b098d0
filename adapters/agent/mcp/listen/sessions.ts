import { Refusal } from "../../../../src/refusal.ts";
import { HOUR, MINUTE } from "../../../../src/time/duration.ts";
import { runPeriodically } from "../../../../src/time/periodic.ts";
import type { Connection } from "../../client/connection.ts";
import type { GateOptions } from "../gate.ts";
import type { OpenServer } from "../server.ts";
import { Session } from "./session.ts";

/** Each session may have a server process, and many clients never end their sessions. */
const MAX_SESSIONS_PER_TOKEN = 32;
const MAX_IDLE_MS = HOUR;

export type Sessions = ReturnType<typeof createSessions>;

/** Keeps the open sessions by id. Each belongs to the token that began it. */
export function createSessions(
  open: OpenServer,
  options: Omit<GateOptions, "connection">,
) {
  const sessions = new Map<string, Session>();
  const timer = runPeriodically(MINUTE, endIdle, console.error);

  async function end(id: string): Promise<void> {
    const session = sessions.get(id);
    sessions.delete(id);
    await session?.close();
  }

  function endIdle(): void {
    for (const [id, { idleSince }] of sessions) {
      if (idleSince < Date.now() - MAX_IDLE_MS) end(id);
    }
  }

  /** At the limit, ends the token's session that has been idle longest. One in use is never ended. */
  function makeRoomFor(token: string): void {
    const own = [...sessions].filter(([, one]) => one.token === token);
    if (own.length < MAX_SESSIONS_PER_TOKEN) return;
    const [oldest] = own
      .filter(([, one]) => one.idleSince < Infinity)
      .sort(([, a], [, b]) => a.idleSince - b.idleSince);
    if (!oldest) {
      const reason = `This token has ${MAX_SESSIONS_PER_TOKEN} sessions in use. End one first.`;
      throw new Refusal("too_many", reason);
    }
    end(oldest[0]);
  }

  function add(id: string, connection: Connection, isSessionless = false) {
    makeRoomFor(connection.token);
    const session = new Session(
      open,
      { ...options, connection },
      isSessionless,
    );
    sessions.set(id, session);
    session.ended.then(() => {
      if (sessions.get(id) === session) sessions.delete(id);
    });
    return session;
  }

  return {
    add,
    end,
    get(id: string, { token }: Connection): Session {
      const session = sessions.get(id);
      if (session?.token === token) return session;
      throw new Refusal(
        "not_found",
        "There is no such session. Begin another.",
      );
    },
    sessionless(connection: Connection): Session {
      const id = `token ${connection.token}`;
      return sessions.get(id) ?? add(id, connection, true);
    },
    async close(): Promise<void> {
      await timer.stop();
      await Promise.all([...sessions.keys()].map(end));
    },
  };
}
