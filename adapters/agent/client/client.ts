import { withEdits } from "../../../src/calls/edit.ts";
import { messageOf } from "../../../src/refusal.ts";
import { MINUTE } from "../../../src/time/duration.ts";
import {
  type Answer,
  advise,
  isApproved,
  mayRun,
  type Status,
} from "./answer.ts";
import { ask, type CallRequest } from "./ask.ts";
import { type Connection, connectionFrom } from "./connection.ts";
import {
  type Addition,
  type Finding,
  type FindingStatus,
  findingsPath,
  sendFindings,
} from "./findings.ts";
import { cancelHold, reportOutcome, sendOutcome } from "./holds.ts";
import { getList } from "./http.ts";
import { approverNote, withNote } from "./note.ts";
import { isInterruption, type Outcome } from "./outcome.ts";
import {
  askQuestion,
  type Question,
  type QuestionResult,
  resumeQuestion,
} from "./question.ts";
import { abortSignalsIn, snapshot } from "./tool-arguments.ts";
import { parseWait } from "./wait.ts";

export interface WaitOptions {
  /** Seconds, or a time such as `"90m"`. By default, until the hold ends. */
  wait?: number | string;
  /** Cancels the hold, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called once if the call is held, with its `approval_url`. */
  onPending?: (answer: Answer) => void;
}

export interface GuardOptions<Args = unknown>
  extends Omit<CallRequest, "args" | "approval_context">,
    WaitOptions {
  /** The agent's own explanation, or a function that makes it from the arguments. */
  approval_context?: string | ((args: Args) => string | undefined);
  /**
   * Awaited after a person approves and before the function runs. `answer.reason` is the approver's
   * note. The other parameters are the function's own arguments.
   */
  onApproved?: (answer: Answer, ...given: unknown[]) => unknown;
}

export interface QuestionOptions extends Omit<Question, "title"> {
  /** Seconds, or a time such as `"90m"`. By default, until it is answered. */
  wait?: number | string;
  /** Stops the wait, and rejects with the signal's reason. The question stays on the desk. */
  signal?: AbortSignal;
}

/** The desk did not release a call. The message is written for a model to read. */
export class CallRefused extends Error {
  override name = "CallRefused";
  readonly status: Status;
  /** The person's words, or a sentence from the policy. */
  readonly reason: string | undefined;
  readonly answer: Answer;

  constructor(answer: Answer) {
    super(advise(answer));
    this.status = answer.status;
    this.reason = answer.reason;
    this.answer = answer;
  }
}

export class DeskClient {
  readonly #connection: Connection;

  /** The address and token default to DESK_URL and DESK_TOKEN. */
  constructor(options: { url?: string; token?: string } = {}) {
    this.#connection = connectionFrom(options);
  }

  /**
   * Wraps a tool's function, whose first argument is the call's arguments.
   * The function runs once, and only if the desk releases the call; otherwise the wrapper rejects.
   */
  guard<Given extends [args?: object, ...rest: unknown[]], Result>(
    {
      wait,
      signal,
      onPending,
      onApproved,
      approval_context: context,
      ...call
    }: GuardOptions<NoInfer<Given[0]>>,
    tool: (...given: Given) => Result,
  ): (...given: Given) => Promise<Awaited<Result>> {
    return async (...given): Promise<Awaited<Result>> => {
      const args = snapshot(given[0]);
      const abort = AbortSignal.any(
        abortSignalsIn([signal, ...given.slice(1)]),
      );
      const approval_context =
        typeof context === "function" ? context(snapshot(args)) : context;
      const answer = await this.ask(
        { ...call, args, approval_context },
        { wait, onPending, signal: abort },
      );
      if (!mayRun(answer)) throw new CallRefused(answer);
      let hasStarted = false;
      try {
        given[0] = withEdits(args, answer.edits);
        if (isApproved(answer)) {
          await onApproved?.(answer, snapshot(given[0]), ...given.slice(1));
        }
        abort.throwIfAborted();
        hasStarted = true;
        const result = await tool(...given);
        await reportOutcome(this.#connection, answer, { ok: true });
        const note = answer.edits && approverNote(answer);
        return note ? (withNote(result, note) as typeof result) : result;
      } catch (error) {
        // An interrupted function may have taken effect, so its outcome stays unknown.
        if (hasStarted && (abort.aborted || isInterruption(error))) throw error;
        const outcome = { ok: false, detail: messageOf(error) };
        await reportOutcome(this.#connection, answer, outcome);
        throw error;
      }
    };
  }

  /** Asks and waits, but runs nothing. An `approved` answer has used up the approval. */
  async ask(
    call: CallRequest,
    { wait, signal, onPending }: WaitOptions = {},
  ): Promise<Answer> {
    const request = { ...call, args: snapshot(call.args) };
    const waitMs = parseWait(wait);
    return ask(this.#connection, request, { waitMs, signal, onPending });
  }

  /** Takes a held call off the desk. */
  cancel(executionId: string): Promise<void> {
    return cancelHold(this.#connection, executionId);
  }

  /** Reports how an approved call ended. `guard` does this itself. */
  outcome(executionId: string, outcome: Outcome): Promise<void> {
    return sendOutcome(this.#connection, executionId, outcome);
  }

  /** Reports one whole run. Earlier findings of the source that it leaves out are removed from the desk. */
  async report(
    source: string,
    findings: Finding[],
    { ranAt }: { ranAt?: Date | string } = {},
  ): Promise<void> {
    await sendFindings(this.#connection, {
      method: "PUT",
      path: findingsPath(source),
      body: { findings, ran_at: ranAt },
      timeoutMs: MINUTE,
    });
  }

  /** Adds one finding to the source's latest run, without waiting for an answer. */
  async add(source: string, finding: Addition): Promise<void> {
    const request = { method: "POST", path: findingsPath(source) };
    await sendFindings(this.#connection, { ...request, body: finding });
  }

  /** Posts a question's card at once, and waits for a person's answer. */
  async question(
    question: string | (QuestionOptions & { title: string }),
    more: QuestionOptions = {},
  ): Promise<QuestionResult> {
    const given = typeof question === "string" ? { title: question } : question;
    const { wait, signal, ...asked } = { ...given, ...more };
    const waitMs = parseWait(wait);
    return askQuestion(this.#connection, asked, { waitMs, signal });
  }

  /** Waits again for the answer to a question that timed out. */
  async answerTo(
    asked: { id: string; source?: string },
    { wait, signal }: Pick<QuestionOptions, "wait" | "signal"> = {},
  ): Promise<QuestionResult> {
    const waitMs = parseWait(wait);
    return resumeQuestion(this.#connection, asked, { waitMs, signal });
  }

  /** Lists the source's findings, with what people decided and their notes. */
  findings(source: string): Promise<FindingStatus[]> {
    return getList(this.#connection, findingsPath(source), "findings");
  }
}
