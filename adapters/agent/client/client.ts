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
import { type Connection, connectionFrom, send } from "./connection.ts";
import { isCutOff } from "./cut-off.ts";
import {
  type Addition,
  type Finding,
  type FindingStatus,
  findingsPath,
  passOnWarning,
  readFindings,
} from "./findings.ts";
import {
  cancelHold,
  type Outcome,
  reportOutcome,
  sendOutcome,
  withdraw,
} from "./holds.ts";
import { noteOf, withNote } from "./note.ts";
import {
  askQuestion,
  type Question,
  type QuestionResult,
  rejoinQuestion,
} from "./question.ts";
import { signalsIn } from "./signals.ts";
import { snapshot } from "./snapshot.ts";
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
   * Called, and awaited, between a person's approval and the function. `answer.reason` is their
   * note. The rest are the function's own arguments, which tell one call from another.
   */
  onApproved?: (answer: Answer, ...given: unknown[]) => unknown;
}

export interface QuestionOptions extends Omit<Question, "title"> {
  /** Seconds, or a time such as `"90m"`. By default, until it is answered. */
  wait?: number | string;
  /** Stops the wait, and rejects with the signal's reason. The question stays on the desk. */
  signal?: AbortSignal;
}

/** The desk did not release a call. The message is fit to hand to a model. */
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
   * It runs once, and only if the desk says so; otherwise the wrapper rejects.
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
      const gone = AbortSignal.any(signalsIn([signal, ...given.slice(1)]));
      const approval_context =
        typeof context === "function" ? context(snapshot(args)) : context;
      const answer = await this.ask(
        { ...call, args, approval_context },
        { wait, onPending, signal: gone },
      );
      if (!mayRun(answer)) throw new CallRefused(answer);
      let hasStarted = false;
      try {
        given[0] = withEdits(args, answer.edits);
        if (isApproved(answer)) {
          await onApproved?.(answer, snapshot(given[0]), ...given.slice(1));
        }
        gone.throwIfAborted();
        hasStarted = true;
        const result = await tool(...given);
        await reportOutcome(this.#connection, answer, { ok: true });
        const note = answer.edits && noteOf(answer);
        return note ? (withNote(result, note) as typeof result) : result;
      } catch (error) {
        if (hasStarted && (gone.aborted || isCutOff(error))) throw error;
        const outcome = { ok: false, detail: messageOf(error) };
        await reportOutcome(this.#connection, answer, outcome);
        throw error;
      }
    };
  }

  /** Asks and waits, and leaves the running to you. An `approved` answer has used the approval. */
  async ask(call: CallRequest, options: WaitOptions = {}): Promise<Answer> {
    const { wait = Number.POSITIVE_INFINITY, signal } = options;
    const request = { ...call, args: snapshot(call.args) };
    let hold: string | undefined;
    const onPending = (answer: Answer) => {
      hold = answer.execution_id;
      options.onPending?.(answer);
    };
    try {
      const waiting = { waitMs: parseWait(wait), signal, onPending };
      return await ask(this.#connection, request, waiting);
    } catch (error) {
      if (hold && signal?.aborted) await withdraw(this.#connection, hold);
      throw error;
    }
  }

  /** Takes a held call off the desk. */
  cancel(executionId: string): Promise<void> {
    return cancelHold(this.#connection, executionId);
  }

  /** Says how an approved call went. `guard` does this itself. */
  outcome(executionId: string, outcome: Outcome): Promise<void> {
    return sendOutcome(this.#connection, executionId, outcome);
  }

  /** Reports one whole run. What the source reported before and leaves out now goes off the desk. */
  async report(
    source: string,
    findings: Finding[],
    { ranAt }: { ranAt?: Date | string } = {},
  ): Promise<void> {
    const { body } = await send(this.#connection, {
      method: "PUT",
      path: findingsPath(source),
      body: { findings, ran_at: ranAt },
      timeoutMs: MINUTE,
    });
    passOnWarning(body);
  }

  /** Adds one finding to the source's latest run: a question to leave and carry on. */
  async add(source: string, finding: Addition): Promise<void> {
    const path = findingsPath(source);
    const { body } = await send(this.#connection, {
      method: "POST",
      path,
      body: finding,
    });
    passOnWarning(body);
  }

  /** Posts a question's card at once, and waits for a person's answer. */
  async question(
    question: string | (QuestionOptions & { title: string }),
    more: QuestionOptions = {},
  ): Promise<QuestionResult> {
    const given = typeof question === "string" ? { title: question } : question;
    const {
      wait = Number.POSITIVE_INFINITY,
      signal,
      ...asked
    } = { ...given, ...more };
    return askQuestion(this.#connection, asked, {
      waitMs: parseWait(wait),
      signal,
    });
  }

  /** Waits again for the answer to a question that timed out. */
  async answerTo(
    asked: { id: string; source?: string },
    {
      wait = Number.POSITIVE_INFINITY,
      signal,
    }: Pick<QuestionOptions, "wait" | "signal"> = {},
  ): Promise<QuestionResult> {
    return rejoinQuestion(this.#connection, asked, {
      waitMs: parseWait(wait),
      signal,
    });
  }

  /** What people have done about the source's findings, with their notes. */
  findings(source: string): Promise<FindingStatus[]> {
    return readFindings(this.#connection, source);
  }
}
