import { messageOf } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Answer, outcomeIdOf } from "./answer.ts";
import { type Connection, isTransient, send } from "./connection.ts";
import { pause } from "./wait.ts";

export interface Outcome {
  ok: boolean;
  detail?: string;
}

const TRIES = 3;

export function holdPath(id: string): string {
  return `/v1/calls/${encodeURIComponent(id)}`;
}

async function tell(connection: Connection, path: string, body: object) {
  for (let tried = 1; ; tried++) {
    try {
      const timeoutMs = 3 * SECOND;
      return await send(connection, { method: "POST", path, body, timeoutMs });
    } catch (error) {
      if (!isTransient(error) || tried === TRIES) throw error;
      await pause((tried * SECOND) / 2);
    }
  }
}

export async function cancelHold(connection: Connection, id: string) {
  await tell(connection, `${holdPath(id)}/cancel`, {});
}

export async function sendOutcome(
  connection: Connection,
  id: string,
  { ok, detail }: Outcome,
) {
  const body = { ok, detail: shorten(detail ?? "", 2000) || undefined };
  await tell(connection, `${holdPath(id)}/outcome`, body);
}

/**
 * Says how a call went, if the desk keeps its record.
 * It never throws: a call that ran must not look as if it had failed.
 */
export async function reportOutcome(
  connection: Connection,
  answer: Answer,
  outcome: Outcome,
): Promise<void> {
  const id = outcomeIdOf(answer);
  if (!id) return;
  await sendOutcome(connection, id, outcome).catch((error) => {
    console.error(`The outcome of ${id} was not recorded. ${messageOf(error)}`);
  });
}

/** Takes a hold off the desk for a caller that is leaving, and so can only warn of a failure. */
export async function withdraw(connection: Connection, id: string) {
  await cancelHold(connection, id).catch((error) => {
    console.error(`${id} could not be cancelled. ${messageOf(error)}`);
  });
}
