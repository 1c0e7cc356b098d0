import type { Risk, Workspace } from "../../../src/calls/call.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Answer, readAnswer } from "./answer.ts";
import type { Connection } from "./connection.ts";
import { reportOutcome, withdraw } from "./holds.ts";
import { networkCodeOf, REQUEST_TIMEOUT_MS, send } from "./http.ts";
import { pollWhileOpen } from "./wait.ts";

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
  /** What the user asked the agent for. The card shows its first line. */
  user_request?: string;
  /** The person who started the work. It counts only with a relay token. */
  requester?: string;
  expires_at?: string;
  /** Marks a deliberate new call, although an identical one has just run. */
  again?: boolean;
  /** Lets an approver edit the call. Whoever sets it must run the answer's `args`, as `guard` does. */
  accepts_edits?: boolean;
  /**
   * For a call that passes a hook and then a proxy: the hook hands its approval over, and the proxy
   * takes it, once.
   */
  hands_over?: boolean;
  takes_over?: boolean;
  /** For a hook: a person is at the session, so the card waits 30 seconds before it goes to chat. */
  at_terminal?: boolean;
  /** For a hook: the agent's own rules ask about the call, so it is held even if the policy allows it. */
  prompted?: boolean;
}

export interface AskOptions {
  waitMs: number;
  /** Stops the wait and cancels the hold. `ask` then throws the signal's reason. */
  signal?: AbortSignal;
  /** Consulted after the signal fires. If it returns true, the hold stays open for a repeat of the call. */
  keepsHold?: () => boolean;
  /** Gives the fields that only a card needs. It is called just before a hold would open. */
  describe?: () => Promise<Partial<CallRequest>>;
  /** Called once, if the call is held. */
  onPending?: (answer: Answer) => void;
  /** Sent with every request for this call, so that a lost response does not lose the approval. */
  idempotencyKey?: string;
  /** Asks about this hold only, and never opens another. */
  hold?: string;
}

/** How long after the end of the wait the last response may arrive. */
const GRACE_MS = 5 * SECOND;

/** The key must be unique but need not be secret, and node:crypto is slow to load. */
export function newIdempotencyKey(): string {
  const random = () => Math.random().toString(36).slice(2);
  return `${Date.now().toString(36)}-${random()}${random()}`;
}

/** Asks the desk about a call, and waits while it is held. Throws on anything but a clear answer. */
export async function ask(
  connection: Connection,
  call: CallRequest,
  options: AskOptions,
): Promise<Answer> {
  const { signal, idempotencyKey = newIdempotencyKey() } = options;
  signal?.throwIfAborted();
  const deadline = Date.now() + options.waitMs;
  const body = {
    ...call,
    unless_held: options.describe && true,
    session: shorten(call.session ?? "", 200) || undefined,
    approval_context: shorten(call.approval_context ?? "", 2000) || undefined,
  };

  async function post(hold?: string, pollMs = 0) {
    const left = Math.max(deadline - Date.now(), 0);
    const query = pollMs ? `?wait=${Math.ceil(pollMs / SECOND)}` : "";
    const reply = await send(connection, {
      method: "POST",
      path: `/v1/calls${query}`,
      body: { ...body, execution_id: hold },
      headers: { "idempotency-key": idempotencyKey },
      timeoutMs: Math.min(pollMs + REQUEST_TIMEOUT_MS, left + GRACE_MS),
      // The first request is never aborted, because its response has the id of the hold to cancel.
      signal: pollMs ? signal : undefined,
    });
    return readAnswer(connection, reply, hold);
  }

  const postFirst = () =>
    post(options.hold).catch((error) => {
      const code = networkCodeOf(error);
      if (code === "ECONNRESET" || code === "EPIPE") return post(options.hold);
      throw error;
    });
  async function postDescribed() {
    Object.assign(body, await options.describe?.(), { unless_held: undefined });
    return postFirst();
  }
  // A hold that is already open was described, and the description may be part of its scope.
  const first = await (options.hold ? postDescribed() : postFirst()).catch(
    (error) => {
      if (error.code === "conflict" && body.unless_held) return postDescribed();
      throw error;
    },
  );
  const hold = first.execution_id;
  const isOpen = ({ status }: Answer) => status === "pending_approval";
  if (isOpen(first)) options.onPending?.(first);
  const answer = await pollWhileOpen(first, {
    isOpen,
    refresh: (pollMs) => post(hold, pollMs),
    deadline,
    signal,
    outageAdvice: `The call is held as ${hold}: repeat it later.`,
  });
  if (!signal?.aborted) return answer;

  if (hold && isOpen(answer) && !options.keepsHold?.())
    await withdraw(connection, hold);
  const detail = "The caller stopped waiting, so the call did not run.";
  await reportOutcome(connection, answer, { ok: false, detail });
  throw signal.reason;
}
