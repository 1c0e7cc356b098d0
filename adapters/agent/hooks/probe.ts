// `desk doctor` marks an event of its own, and the hook sends its call to the desk like any other.
import { Refusal } from "../../../src/refusal.ts";
import { ask, type CallRequest } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";

export const PROBE_FIELD = "desk_doctor";
export const PROBE_ANSWERED = "The desk answered this test call.";

/** The call has expired already, so where the policy would hold it, the desk refuses and makes no card. */
export async function sendProbe(connection: Connection, call: CallRequest) {
  const expired = { ...call, expires_at: "2000-01-01T00:00:00Z" };
  await ask(connection, expired, { waitMs: 0 }).catch((error) => {
    const wouldBeHeld =
      error instanceof Refusal && error.message.includes("expires_at has");
    if (!wouldBeHeld) throw error;
  });
}
