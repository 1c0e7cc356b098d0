// Requests about holds that are already on the desk.
import type { Workspace } from "../../../src/calls/call.ts";
import type { DialogStep } from "../../../src/holds/dialog.ts";
import { messageOf } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Answer, outcomeIdOf } from "./answer.ts";
import type { Connection } from "./connection.ts";
import { getList, isTransient, send } from "./http.ts";
import type { Outcome } from "./outcome.ts";
import { sleep } from "./wait.ts";

export interface OpenHold {
  id: string;
  status: string;
  connector: string;
  action: string;
  workspace?: Workspace;
}

const MAX_ATTEMPTS = 3;

export function holdPath(id: string): string {
  return `/v1/calls/${encodeURIComponent(id)}`;
}

/** The caller's pending and approved holds. */
export function listHolds(connection: Connection) {
  return getList<OpenHold>(connection, "/v1/calls", "calls");
}

async function postWithRetries(desk: Connection, path: string, body: object) {
  const request = { method: "POST", path, body, timeoutMs: 3 * SECOND };
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(desk, request);
    } catch (error) {
      if (!isTransient(error) || attempt === MAX_ATTEMPTS) throw error;
      await sleep((attempt * SECOND) / 2);
    }
  }
}

export async function cancelHold(connection: Connection, id: string) {
  await postWithRetries(connection, `${holdPath(id)}/cancel`, {});
}

/** What the desk says about a hold's dialog. `needs_others` means that the agent's person cannot approve it alone. */
interface DialogStatus {
  is_open: boolean;
  needs_others: boolean;
  is_away: boolean;
  approvers: string;
  quorum: number;
  /** What the dialog should say. */
  text: string;
}

export async function reportDialog(
  connection: Connection,
  id: string,
  step: DialogStep,
) {
  const path = `${holdPath(id)}/dialog`;
  const reply = await postWithRetries(connection, path, { step });
  return reply.body as unknown as DialogStatus;
}

/** Cancels a hold for a caller that is leaving, so a failure is only printed. */
export async function withdraw(connection: Connection, id: string) {
  await cancelHold(connection, id).catch((error) => {
    console.error(`${id} could not be cancelled. ${messageOf(error)}`);
  });
}

export async function sendOutcome(
  connection: Connection,
  id: string,
  { ok, detail }: Outcome,
) {
  const body = { ok, detail: shorten(detail ?? "", 2000) || undefined };
  await postWithRetries(connection, `${holdPath(id)}/outcome`, body);
}

/** Reports an outcome if the desk expects one. It never throws, or a call that ran would look failed. */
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
