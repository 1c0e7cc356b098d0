import { messageOf } from "../../../src/refusal.ts";
import { type Answer, advise, mayRun, outcomeIdOf } from "../client/answer.ts";
import { ask, type CallRequest, newIdempotencyKey } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { reportOutcome, withdraw } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { failureFrom, type Outcome } from "../client/outcome.ts";
import { FollowUps } from "./follow-ups.ts";
import {
  editedLine,
  errorLine,
  type Fields,
  fieldsOf,
  keyOf,
  readTool,
  refusalLine,
  type ToolCall,
} from "./messages.ts";
import { Notes } from "./notes.ts";
import { Progress } from "./progress.ts";
import type { Tool, Tools } from "./tools.ts";

export interface GateOptions {
  connection: Connection;
  /** What every call of this server has in common. */
  call: Pick<CallRequest, "connector" | "account" | "again" | "accepts_edits">;
  waitMs: number;
}

export interface Wires {
  toClient: (line: string) => void;
  toServer: (line: string) => void;
}

/** One tool call, from its arrival to its answer. */
interface Passage {
  call: ToolCall;
  stop: AbortController;
  progress: Progress;
  /** The idempotency key that it asks under. */
  key: string;
  tool?: Tool;
  hold?: string;
  /** The client no longer wants the call, so nobody should be asked about it. */
  unwanted?: boolean;
  /** Set once the server has the call. */
  released?: Answer;
  /** The client cancelled it after that, so an error may be about the cancellation alone. */
  wasCancelled?: boolean;
}

/** The reason is free text. Go's clients say "context deadline exceeded". */
const TIMED_OUT = /timed?[ _-]?out|deadline/i;

/** Nothing if the response does not tell how the call ended. To call that a failure would invite a second run. */
function outcomeOf(
  response: Fields,
  wasCancelled = false,
): Outcome | undefined {
  const result = fieldsOf(response.result);
  // A task has only started.
  if (result.task || result.resultType === "task") return undefined;
  if (!response.error && result.isError !== true) return { ok: true };
  const { code, message } = fieldsOf(response.error);
  if (wasCancelled || !failureFrom(`${code} ${message}`)) return undefined;
  const [content] = [result.content].flat();
  const detail = message ?? fieldsOf(content).text;
  return { ok: false, detail: typeof detail === "string" ? detail : undefined };
}

/** Lets a tool call reach the server only on the desk's word. */
export class Gate {
  readonly #options: GateOptions;
  readonly #wires: Wires;
  readonly #tools: Tools;
  readonly #notes = new Notes();
  readonly #passages = new Map<string, Passage>();
  readonly #followUps = new FollowUps();
  readonly #work = new Set<Promise<void>>();
  #closing = false;

  constructor(options: GateOptions, wires: Wires, tools: Tools) {
    this.#options = options;
    this.#wires = wires;
    this.#tools = tools;
  }

  /** Returns at once, so a held call stalls no other. */
  admit(call: ToolCall): void {
    const { toClient } = this.#wires;
    if (this.#passages.has(keyOf(call.id))) {
      toClient(errorLine(call.idText, -32600, "This id is already in use."));
      return;
    }
    const progress = new Progress(call, toClient);
    const key = this.#followUps.claim(call.params) ?? newIdempotencyKey();
    const passage = { call, progress, key, stop: new AbortController() };
    this.#passages.set(keyOf(call.id), passage);
    this.#track(this.#pass(passage));
  }

  /** True if the server never saw the request, and so need not hear of this. */
  cancel({ requestId, reason }: Fields): boolean {
    const passage = this.#passages.get(keyOf(requestId));
    if (passage?.released) passage.wasCancelled = true;
    if (!passage || passage.released) return false;
    // After a client's time-out the model repeats the call, which should find its card still there.
    passage.unwanted = !TIMED_OUT.test(String(reason));
    passage.stop.abort();
    return true;
  }

  /** The client cannot be answered any more, so a held call must not run. Its hold stays open. */
  letGo(id: unknown): void {
    this.#passages.get(keyOf(id))?.stop.abort();
  }

  /** Takes a message of the client's that is no tool call. */
  sawRequest(message: Fields): void {
    this.#notes.sawRequest(message);
  }

  /** Takes a message of the server's. Gives a line to send in its place, if it must change. */
  sawReply(message: Fields, line: string): string | undefined {
    if (message.method === "notifications/progress") {
      return [...this.#passages.values()]
        .map(({ progress }) => progress.continued(message))
        .find(Boolean);
    }
    const passage = this.#passages.get(keyOf(message.id));
    if (!passage?.released || "method" in message) {
      return this.#notes.sawReply(message, line);
    }
    const { released, tool } = passage;
    this.#finish(passage, released, message);
    const text = approverNote(released);
    if (!text) return undefined;
    const note = { text, outputSchema: tool?.outputSchema };
    return this.#notes.add(note, message, line);
  }

  /** Drops the held calls, whose holds stay open for a repeat, and lets the rest finish. */
  async close(): Promise<void> {
    this.#closing = true;
    for (const { hold, stop } of this.#passages.values()) {
      if (hold) stop.abort();
    }
    await Promise.all(this.#work);
  }

  /** The server has gone: nothing more can run, and no approval should be spent. */
  async abandon(): Promise<void> {
    for (const { stop } of this.#passages.values()) stop.abort();
    await this.close();
  }

  #track(work: Promise<void>): void {
    this.#work.add(work);
    work.finally(() => this.#work.delete(work));
  }

  async #pass(passage: Passage): Promise<void> {
    const { call, stop } = passage;
    let refusal: string;
    try {
      const answer = await this.#ask(passage);
      stop.signal.throwIfAborted();
      if (mayRun(answer)) {
        const line = answer.edits ? editedLine(call, answer.edits) : call.line;
        passage.released = answer;
        this.#wires.toServer(line);
        return;
      }
      refusal = advise(answer);
    } catch (error) {
      refusal = `The call was not run. ${messageOf(error)}`;
    } finally {
      passage.progress.stop();
    }
    this.#passages.delete(keyOf(call.id));
    if (!stop.signal.aborted) this.#wires.toClient(refusalLine(call, refusal));
    else if (passage.unwanted) await this.#withdraw(passage);
  }

  async #ask(passage: Passage): Promise<Answer> {
    const { connection, call: common, waitMs } = this.#options;
    const { call, stop, progress } = passage;
    const tool = readTool(call);
    passage.tool = await this.#tools.of(tool.action, call.meta);
    const { risk } = passage.tool;
    const onPending = (answer: Answer) => {
      passage.hold = answer.execution_id;
      if (this.#closing) stop.abort();
      if (!stop.signal.aborted) progress.start(answer);
    };
    const waiting = { waitMs, signal: stop.signal, onPending };
    const request = { ...common, ...tool, risk, takes_over: true };
    return ask(connection, request, {
      ...waiting,
      keepsHold: () => true,
      idempotencyKey: passage.key,
    });
  }

  async #withdraw({ hold }: Passage): Promise<void> {
    const others = [...this.#passages.values()];
    if (!hold || others.some((other) => other.hold === hold)) return;
    await withdraw(this.#options.connection, hold);
  }

  #finish(passage: Passage, answer: Answer, response: Fields): void {
    const { call, key, wasCancelled } = passage;
    this.#passages.delete(keyOf(call.id));
    if (!outcomeIdOf(answer)) return;
    if (this.#followUps.expect(call.params, response, key)) return;
    const outcome = outcomeOf(response, wasCancelled);
    const { connection } = this.#options;
    if (outcome) this.#track(reportOutcome(connection, answer, outcome));
  }
}
