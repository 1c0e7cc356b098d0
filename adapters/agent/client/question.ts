import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import type { Connection, Request } from "./connection.ts";
import {
  type Addition,
  type FindingStatus,
  findingsPath,
  sendFindings,
} from "./findings.ts";
import { InvalidReply, REQUEST_TIMEOUT_MS, send } from "./http.ts";
import { pollWhileOpen } from "./wait.ts";

export interface Question extends Addition {
  /** By default, a source of the caller's own that holds only questions. */
  source?: string;
  /** For a hook: the terminal shows it too, so its card waits 30 seconds. */
  at_terminal?: boolean;
}

export interface QuestionRef {
  id: string;
  source: string;
}

/** How a question ended. Only `answered` has an `answer`. */
export interface QuestionResult {
  /** After `timed_out` the question is still on the desk. */
  status: "answered" | "timed_out" | "dropped" | "deferred" | "withdrawn";
  /** The option that was chosen, or else the person's own words. */
  answer?: string;
  choice?: string;
  note?: string;
  decided_by?: string;
  id: string;
  source: string;
  /** The result in a sentence, for a model or a person. */
  message: string;
}

interface QuestionWait {
  waitMs: number;
  /** Stops the wait, which then throws the signal's reason. The question stays on the desk. */
  signal?: AbortSignal;
  onPosted?: (question: QuestionRef) => void;
}

function statusOf({
  status,
  withdrawn,
}: FindingStatus): QuestionResult["status"] {
  if (status === "resolved") return "answered";
  if (status === "dropped" || status === "deferred") return status;
  return withdrawn ? "withdrawn" : "timed_out";
}

function describe(finding: FindingStatus, choice: string | undefined): string {
  const { id, note, decided_by: by } = finding;
  const why = note ? `: ${note}` : ".";
  switch (statusOf(finding)) {
    case "answered":
      return choice
        ? `${by} chose ${JSON.stringify(choice)}${why}`
        : `${by} answered${why}`;
    case "dropped":
      return `No answer: ${by} dropped the question${why}`;
    case "deferred":
      return `No answer: ${by} deferred the question until ${finding.deferred_until ?? "later"}${why}`;
    case "withdrawn":
      return "No answer: its source has taken the question off the desk, or asked it in other words.";
    case "timed_out":
      return `Timed out: nobody has answered yet. The question stays on the desk as ${id}.`;
  }
}

const isOpen = (finding: FindingStatus) => statusOf(finding) === "timed_out";

const questionPath = (source: string, id: string) =>
  `${findingsPath(source)}/${encodeURIComponent(id)}`;

async function requestFinding(connection: Connection, request: Request) {
  const body = await sendFindings(connection, request);
  if (typeof body.id !== "string" || typeof body.status !== "string")
    throw new InvalidReply(connection, "is not a finding");
  return body as unknown as FindingStatus;
}

async function defaultSource(connection: Connection): Promise<string> {
  const { body } = await send(connection, { path: "/v1/sources" });
  if (typeof body.questions === "string") return body.questions;
  throw new InvalidReply(connection, "names no source for questions");
}

async function awaitAnswer(
  connection: Connection,
  first: FindingStatus,
  { source, options: asked = [] }: { source: string; options?: string[] },
  { waitMs, signal }: QuestionWait,
): Promise<QuestionResult> {
  const finding = await pollWhileOpen(first, {
    isOpen,
    refresh: (pollMs) =>
      requestFinding(connection, {
        path: `${questionPath(source, first.id)}?wait=${pollMs / SECOND}`,
        timeoutMs: pollMs + REQUEST_TIMEOUT_MS,
        signal,
      }),
    deadline: Date.now() + waitMs,
    signal,
    outageAdvice: `The question is on the desk as ${first.id}.`,
  });
  // A question that already had its answer involved no wait for the signal to stop.
  if (isOpen(first)) signal?.throwIfAborted();

  const { id, note, decided_by, options = [] } = finding;
  const status = statusOf(finding);
  // The desk trims and masks options, so return the chosen one as the caller wrote it.
  const choice = asked[options.indexOf(finding.choice ?? "")] ?? finding.choice;
  const answer = status === "answered" ? (choice ?? note) : undefined;
  const message = describe(finding, choice);
  return { status, answer, choice, note, decided_by, id, source, message };
}

/** Posts a question's card at once, and waits for its answer. */
export async function askQuestion(
  connection: Connection,
  { source, ...question }: Question,
  wait: QuestionWait,
): Promise<QuestionResult> {
  wait.signal?.throwIfAborted();
  source ??= await defaultSource(connection);
  const first = await requestFinding(connection, {
    method: "POST",
    path: findingsPath(source),
    body: { ...question, at_once: true },
  });
  if (isOpen(first)) wait.onPosted?.({ id: first.id, source });
  return awaitAnswer(connection, first, { ...question, source }, wait);
}

/** Waits for the answer to a question that was asked earlier. */
export async function resumeQuestion(
  connection: Connection,
  { id, source }: { id: string; source?: string },
  wait: QuestionWait,
): Promise<QuestionResult> {
  source ??= await defaultSource(connection);
  const path = questionPath(source, id);
  const first = await requestFinding(connection, { path });
  return awaitAnswer(connection, first, { source }, wait);
}

/** Ends a question, so that asking it again needs a new answer, even with the same key. */
export async function withdrawQuestion(
  connection: Connection,
  { id, source }: QuestionRef,
): Promise<void> {
  const path = `${questionPath(source, id)}/withdraw`;
  await send(connection, { method: "POST", path, body: {} });
}

/** Records what the person answered in the agent's own dialog. Returns any other answer that this replaced. */
export async function answerQuestion(
  connection: Connection,
  { id, source }: QuestionRef,
  answer: string,
): Promise<unknown> {
  const path = `${questionPath(source, id)}/dialog`;
  const body = { answer: shorten(answer, 2000) };
  return (await send(connection, { method: "POST", path, body })).body.replaced;
}
