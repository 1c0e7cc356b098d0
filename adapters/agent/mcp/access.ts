// Tool calls are judged one by one. Every other message passes unless the agent is barred, which
// means that a pause or the policy blocks all of its calls to the connector.
import { messageOf } from "../../../src/refusal.ts";
import { coalesce } from "../../../src/time/coalesce.ts";
import type { CallRequest } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { InvalidReply, isTransient, send } from "../client/http.ts";

type Target = Pick<CallRequest, "connector" | "account">;

/** These keep the connection alive, so that it works again when the agent is no longer barred. */
const ALWAYS_PASS = new Set<unknown>([
  "initialize",
  "server/discover",
  "ping",
  "notifications/initialized",
  "notifications/cancelled",
]);

/**
 * A host lists the tools once, perhaps before the desk is up, and would otherwise have none all day.
 * A call that is running should also survive a restart of the desk.
 */
const PASS_WHILE_DESK_IS_DOWN = new Set<unknown>([
  "tools/list",
  "roots/list",
  "notifications/tools/list_changed",
  "notifications/progress",
  // A response has no method. It answers a request that was already let through.
  undefined,
]);

/** Asks the desk why the agent is barred. Undefined if it is not. Throws on anything but a clear answer. */
export async function whyBarred(
  connection: Connection,
  { connector, account }: Target,
): Promise<string | undefined> {
  const query = new URLSearchParams({ connector, ...(account && { account }) });
  const { code, body } = await send(connection, {
    path: `/v1/access?${query}`,
  });
  if (code !== 200 || typeof body.barred !== "boolean")
    throw new InvalidReply(
      connection,
      "does not say whether the agent is barred",
    );
  if (!body.barred) return undefined;
  return `This agent may not use ${connector}: ${body.reason ?? "it is blocked."}`;
}

/**
 * Returns a function that says why a message with this method may not pass, if it may not. It asks
 * the desk each time, so that a new block also applies to a connection that is already open.
 */
export function accessChecker(connection: Connection, target: Target) {
  const askDesk = coalesce(() => whyBarred(connection, target));
  let wasBarred = false;
  return async (method: unknown): Promise<string | undefined> => {
    if (ALWAYS_PASS.has(method)) return undefined;
    try {
      const reason = await askDesk();
      wasBarred = reason !== undefined;
      return reason;
    } catch (error) {
      const mayPass =
        isTransient(error) && !wasBarred && PASS_WHILE_DESK_IS_DOWN.has(method);
      return mayPass ? undefined : messageOf(error);
    }
  };
}
