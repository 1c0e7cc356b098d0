import { withEdits } from "../../../src/calls/edit.ts";
import { isObject } from "../../../src/input/json.ts";
import { parseStrictJson } from "../../../src/input/strict-json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { type Answer, advise, mayRun, outcomeIdOf } from "../client/answer.ts";
import { ask, type CallRequest, newIdempotencyKey } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { reportOutcome } from "../client/holds.ts";
import { approverNote, textBlock } from "../client/note.ts";
import { type Outcome, saysInterrupted } from "../client/outcome.ts";
import { Continuations } from "./continuations.ts";
import {
  type Fields,
  fieldsOf,
  INVALID_REQUEST,
  keyOf,
  type Message,
  REFUSED,
  responseLine,
} from "./message.ts";
import type { Notes } from "./notes.ts";
import { Progress } from "./progress.ts";
import type { Server } from "./server.ts";
import type { Tool, Tools } from "./tools.ts";

export interface GateOptions {
  connection: Connection;
  /** What every call to this server has in common. */
  call: Pick<CallRequest, "connector" | "account" | "again" | "accepts_edits">;
  waitMs: number;
}

/** The parts of the relay that the gate works with. */
interface RelayParts {
  tools: Tools;
  notes: Notes;
  toClient: (line: string) => void;
  toServer: Server["send"];
}

/** One tool call, from its arrival to its response. */
interface ActiveCall {
  request: Message;
  stop: AbortController;
  progress: Progress;
  idempotencyKey: string;
  tool?: Tool;
  hold?: string;
  /** The desk's answer, set once the server has the call. */
  released?: Answer;
  /** The client cancelled the call. It stays false if the client only timed out before the call was released. */
  isCancelled?: boolean;
}

const ARGUMENTS = ["params", "arguments"];
/** The reason for a cancellation is free text. Go's clients say "context deadline exceeded". */
const TIMED_OUT = /timed?[ _-]?out|deadline/i;

/** The tool's name, and its arguments exactly as the server will read them. */
function readCall(request: Message) {
  const action = request.params.name;
  const args = parseStrictJson(request.textAt(ARGUMENTS)) ?? {};
  if (typeof action === "string" && isObject(args)) return { action, args };
  throw new Refusal(
    "invalid",
    "A tools/call needs a name, and an object as its arguments.",
  );
}

/** A refusal is a tool result, so that the model reads it. */
function refusalLine(request: Message, reason: string): string {
  // A client that asked for a task accepts only a task or an error.
  if (request.params.task) return request.errorLine(REFUSED, reason);
  return responseLine(request.textAt(["id"]), "result", {
    content: [textBlock(`Decision Desk: ${reason}`)],
    isError: true,
    ...(request.isSessionless && { resultType: "complete" }),
  });
}

/** Undefined if the response does not say how the call ended. Reporting a failure would invite a second run. */
function outcomeOf(
  response: Message,
  isCancelled = false,
): Outcome | undefined {
  const { result, error } = response;
  // A task has only started.
  if (result.task || result.resultType === "task") return undefined;
  if (!response.fields.error && result.isError !== true) return { ok: true };
  // After a cancellation, the error may say nothing about what the tool did.
  if (isCancelled || saysInterrupted(`${error.code} ${error.message}`))
    return undefined;
  const [content] = [result.content].flat();
  const detail = error.message ?? fieldsOf(content).text;
  return { ok: false, detail: typeof detail === "string" ? detail : undefined };
}

/** Forwards a tool call to the server only when the desk releases it, and reports how it ended. */
export class Gate {
  readonly #options: GateOptions & RelayParts;
  readonly #continuations = new Continuations();
  readonly #calls = new Map<string, ActiveCall>();
  readonly #tasks = new Set<Promise<void>>();
  #isClosing = false;

  constructor(options: GateOptions & RelayParts) {
    this.#options = options;
  }

  /** Returns at once, so that a held call delays no other. */
  onToolCall(request: Message): void {
    if (this.#calls.has(request.key)) {
      const reason = "This id is already in use.";
      this.#options.toClient(request.errorLine(INVALID_REQUEST, reason));
      return;
    }
    const call = {
      request,
      stop: new AbortController(),
      progress: new Progress(request),
      idempotencyKey:
        this.#continuations.takeKey(request) ?? newIdempotencyKey(),
    };
    this.#calls.set(request.key, call);
    this.#track(this.#forwardOrRefuse(call));
  }

  /** Returns true if the server never got the request, and so need not get the cancellation. */
  onCancel({ requestId, reason }: Fields): boolean {
    const call = this.#calls.get(keyOf(requestId));
    if (!call) return false;
    // After a client's time-out the model repeats the call, and should find its hold still open.
    call.isCancelled =
      Boolean(call.released) || !TIMED_OUT.test(String(reason));
    call.stop.abort();
    return !call.released;
  }

  /** The client can no longer get a response, so a held call must not run. Its hold stays open. */
  onDisconnect(key: string): void {
    this.#calls.get(key)?.stop.abort();
  }

  /** Returns the line to send to the client. */
  onServerMessage(message: Message): string {
    if (message.method === "notifications/progress") {
      const lines = [...this.#calls.values()].map((call) =>
        call.progress.shifted(message),
      );
      return lines.find(Boolean) ?? message.line;
    }
    if (!message.isResponse) return message.line;
    const call = this.#calls.get(message.key);
    const { notes, connection } = this.#options;
    if (!call?.released) return notes.onResponse(message);

    this.#calls.delete(message.key);
    const { request, released, idempotencyKey, isCancelled, tool } = call;
    const isContinued =
      outcomeIdOf(released) &&
      this.#continuations.expect(request, message, idempotencyKey);
    const outcome = !isContinued && outcomeOf(message, isCancelled);
    if (outcome) this.#track(reportOutcome(connection, released, outcome));
    const text = approverNote(released);
    const outputSchema = tool?.outputSchema;
    return text ? notes.addTo(message, { text, outputSchema }) : message.line;
  }

  /** Drops the held calls, whose holds stay open for a repeat, and lets the other calls finish. */
  async close(): Promise<void> {
    this.#isClosing = true;
    for (const { hold, stop } of this.#calls.values()) {
      if (hold) stop.abort();
    }
    await Promise.all(this.#tasks);
  }

  /** Drops every call when the server has gone, so that no approval is used up for nothing. */
  async abandon(): Promise<void> {
    for (const { stop } of this.#calls.values()) stop.abort();
    await this.close();
  }

  #track(task: Promise<void>): void {
    this.#tasks.add(task);
    task.finally(() => this.#tasks.delete(task));
  }

  async #forwardOrRefuse(call: ActiveCall): Promise<void> {
    const { tools, toServer, toClient } = this.#options;
    const { request, stop } = call;
    let refusal: string;
    try {
      const { action, args } = readCall(request);
      call.tool = await tools.calledBy(request);
      const { risk, inputSchema } = call.tool;
      const answer = await this.#ask(call, { action, args, risk });
      stop.signal.throwIfAborted();
      if (mayRun(answer)) {
        const edited =
          answer.edits && JSON.stringify(withEdits(args, answer.edits));
        const line = edited
          ? request.lineWith([ARGUMENTS, edited])
          : request.line;
        call.released = answer;
        toServer(line, inputSchema);
        return;
      }
      refusal = advise(answer);
    } catch (error) {
      refusal = `The call was not run. ${messageOf(error)}`;
    } finally {
      call.progress.stop();
    }
    this.#calls.delete(request.key);
    if (!stop.signal.aborted) toClient(refusalLine(request, refusal));
  }

  #ask(call: ActiveCall, fields: Omit<CallRequest, "connector">) {
    const { connection, call: common, waitMs, toClient } = this.#options;
    const { stop, progress, idempotencyKey } = call;
    const sharesHold = (other: ActiveCall) =>
      other.hold === call.hold && !other.stop.signal.aborted;
    const request = { ...common, ...fields, takes_over: true };
    // `ask` may take a while to withdraw the hold, and a cancelled call must get no more notifications.
    stop.signal.addEventListener("abort", () => progress.stop());
    return ask(connection, request, {
      waitMs,
      idempotencyKey,
      signal: stop.signal,
      // The hold is withdrawn only if the client cancelled, and no identical call still waits for it.
      keepsHold: () =>
        !call.isCancelled || [...this.#calls.values()].some(sharesHold),
      onPending: (answer) => {
        call.hold = answer.execution_id;
        if (this.#isClosing) stop.abort();
        if (!stop.signal.aborted) progress.start(answer, toClient);
      },
    });
  }
}
