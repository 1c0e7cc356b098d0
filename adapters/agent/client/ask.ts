import type { Risk, Workspace } from "../../../src/calls/call.ts";
import { Refusal } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Answer, readAnswer } from "./answer.ts";
import {
  type Connection,
  isTransient,
  REQUEST_TIMEOUT_MS,
  send,
} from "./connection.ts";
import { reportOutcome } from "./holds.ts";
import { BETWEEN_POLLS, LONGEST_POLL, pause } from "./wait.ts";

/** The body of `POST /v1/calls`. */
export interface CallRequest {
  connector: string;
  action: string;
  args?: object;
  account?: string;
  risk?: Risk;
  /** Where the agent works. Take it from the process, never from the model. */
  workspace?: Workspace;
  /** A label for the conversation or job. */
  session?: string;
  /** The agent's own explanation, shown on the card as unverified. */
  approval_context?: string;
  /** The person who started the work. It counts only with a relay token. */
  requester?: string;
  expires_at?: string;
  /** A deliberate new call, although the same one has just run. */
  again?: boolean;
  /** Lets an approver edit the call. Whoever sets it must run the answer's `args`, as `guard` does. */
  accepts_edits?: boolean;
  /** For one call that meets two gates: the first hands its yes over, and the second takes it, once. */
  hands_over?: boolean;
  takes_over?: boolean;
}

export interface Waiting {
  waitMs: number;
  /** Stops the wait, which then throws the signal's reason. The hold stays open. */
  signal?: AbortSignal;
  /** Called once, if the call is held. */
  onPending?: (answer: Answer) => void;
}

/** How far past the end of the wait the last answer may come. */
const OVERTIME = 5 * SECOND;

type Post = (hold?: string, signal?: AbortSignal) => Promise<Answer>;

/** A key must be unique, not secret, and node:crypto is slow to load. */
export function newKey(): string {
  const random = () => Math.random().toString(36).slice(2);
  return `${Date.now().toString(36)}-${random()}${random()}`;
}

/** Every request for one call carries one key, so a lost answer does not lose the approval. */
function poster(
  connection: Connection,
  call: CallRequest,
  deadline: number,
  key: string,
): Post {
  const headers = { "idempotency-key": key };
  const body = {
    ...call,
    session: shorten(call.session ?? "", 200) || undefined,
    approval_context: shorten(call.approval_context ?? "", 2000) || undefined,
  };
  return async (hold, signal) => {
    const left = Math.max(deadline - Date.now(), 0);
    const poll = hold ? Math.min(left, LONGEST_POLL) : 0;
    const reply = await send(connection, {
      method: "POST",
      path: poll ? `/v1/calls?wait=${Math.ceil(poll / SECOND)}` : "/v1/calls",
      body: { ...body, execution_id: hold },
      headers,
      timeoutMs: Math.min(poll + REQUEST_TIMEOUT_MS, left + OVERTIME),
      signal,
    });
    return readAnswer(connection, reply, hold);
  };
}

function wasCutOff(error: unknown): boolean {
  const cause = error instanceof Refusal ? error.cause : undefined;
  if (!(cause instanceof Error && "code" in cause)) return false;
  return cause.code === "ECONNRESET" || cause.code === "EPIPE";
}

async function awaitDecision(
  post: Post,
  pending: Answer,
  deadline: number,
  signal?: AbortSignal,
): Promise<Answer> {
  let outage: Refusal | undefined;
  while (Date.now() < deadline && !signal?.aborted) {
    const next = Math.min(Date.now() + BETWEEN_POLLS, deadline);
    try {
      const answer = await post(pending.execution_id, signal);
      if (answer.status !== "pending_approval") return answer;
      outage = undefined;
    } catch (error) {
      // The hold outlives a restart of the desk, so the wait does too.
      if (!isTransient(error)) throw error;
      outage = error;
    }
    await pause(next - Date.now(), signal);
  }
  if (!outage || signal?.aborted) return pending;
  const message = `${outage.message} The call is held as ${pending.execution_id}: repeat it later.`;
  throw new Refusal("unavailable", message, { cause: outage });
}

/** Asks, and waits while the call is held. It throws on anything but a clear answer. */
export async function ask(
  connection: Connection,
  call: CallRequest,
  { waitMs, signal, onPending }: Waiting,
  key = newKey(),
): Promise<Answer> {
  signal?.throwIfAborted();
  const deadline = Date.now() + waitMs;
  const post = poster(connection, call, deadline, key);
  // The signal does not cut this request short, or its hold could never be named and cancelled.
  let answer = await post().catch((error) => {
    if (wasCutOff(error)) return post();
    throw error;
  });
  if (answer.status === "pending_approval") {
    onPending?.(answer);
    answer = await awaitDecision(post, answer, deadline, signal);
  }
  if (signal?.aborted) {
    const detail = "The caller stopped waiting, so the call did not run.";
    await reportOutcome(connection, answer, { ok: false, detail });
    signal.throwIfAborted();
  }
  return answer;
}
