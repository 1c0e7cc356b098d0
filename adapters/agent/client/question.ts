import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import {
  type Connection,
  InvalidReply,
  isTransient,
  REQUEST_TIMEOUT_MS,
  send,
} from "./connection.ts";
import {
  type Addition,
  type FindingStatus,
  findingsPath,
  passOnWarning,
} from "./findings.ts";
import { BETWEEN_POLLS, LONGEST_POLL, pause } from "./wait.ts";

export interface Question extends Addition {
  /** By default, a source of the caller's own that holds only questions. */
  source?: string;
}

/** What came of a question. Only `answered` has an `answer`. */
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
  /** All of this in a sentence, for a model or a person. */
  message: string;
}

export interface QuestionWait {
  waitMs: number;
  /** Stops the wait, which then throws the signal's reason. The question stays on the desk. */
  signal?: AbortSignal;
  onPosted?: (finding: FindingStatus) => void;
}

function statusOf({
  status,
  withdrawn,
}: FindingStatus): QuestionResult["status"] {
  if (status === "resolved") return "answered";
  if (status === "dropped" || status === "deferred") return status;
  return withdrawn ? "withdrawn" : "timed_out";
}

function messageOf(finding: FindingStatus, choice: string | undefined): string {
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
      return `No answer: ${by} put the question off until ${finding.deferred_until ?? "later"}${why}`;
    case "withdrawn":
      return "No answer: its source has taken the question off the desk, or asked it in other words.";
    case "timed_out":
      return `Timed out: nobody has answered yet. The question stays on the desk as ${id}.`;
  }
}

async function findingAt(
  connection: Connection,
  request: Parameters<typeof send>[1],
): Promise<FindingStatus> {
  const { body } = await send(connection, request);
  if (typeof body.id !== "string" || typeof body.status !== "string")
    throw new InvalidReply(connection, "is not a finding");
  passOnWarning(body);
  return body as unknown as FindingStatus;
}

async function ownSource(connection: Connection): Promise<string> {
  const { body } = await send(connection, {
    method: "GET",
    path: "/v1/sources",
  });
  if (typeof body.questions === "string") return body.questions;
  throw new InvalidReply(connection, "names no source for questions");
}

async function awaitAnswer(
  connection: Connection,
  path: string,
  first: FindingStatus,
  { waitMs, signal }: QuestionWait,
): Promise<FindingStatus> {
  const deadline = Date.now() + waitMs;
  let finding = first;
  let outage: Refusal | undefined;
  while (statusOf(finding) === "timed_out" && Date.now() < deadline) {
    const next = Math.min(Date.now() + BETWEEN_POLLS, deadline);
    const poll = Math.max(Math.min(deadline - Date.now(), LONGEST_POLL), 0);
    try {
      finding = await findingAt(connection, {
        method: "GET",
        path: `${path}?wait=${poll / SECOND}`,
        timeoutMs: poll + REQUEST_TIMEOUT_MS,
        signal,
      });
      outage = undefined;
    } catch (error) {
      // The question outlives a restart of the desk, so the wait does too.
      if (!isTransient(error)) throw error;
      outage = error;
    }
    if (statusOf(finding) === "timed_out")
      await pause(next - Date.now(), signal);
    signal?.throwIfAborted();
  }
  if (!outage) return finding;
  const message = `${outage.message} The question is on the desk as ${first.id}.`;
  throw new Refusal("unavailable", message, { cause: outage });
}

/** Waits for the answer to a question that was asked before. */
export async function rejoinQuestion(
  connection: Connection,
  { id, source: named }: { id: string; source?: string },
  wait: QuestionWait,
): Promise<QuestionResult> {
  const source = named ?? (await ownSource(connection));
  const path = `${findingsPath(source)}/${encodeURIComponent(id)}`;
  const first = await findingAt(connection, { method: "GET", path });
  return resultOf(await awaitAnswer(connection, path, first, wait), source);
}

function resultOf(
  finding: FindingStatus,
  source: string,
  asked: string[] = [],
): QuestionResult {
  const { id, note, decided_by, options = [] } = finding;
  const status = statusOf(finding);
  // The desk trims and masks an option, and the caller will compare it with their own.
  const choice = asked[options.indexOf(finding.choice ?? "")] ?? finding.choice;
  const answer = status === "answered" ? (choice ?? note) : undefined;
  const message = messageOf(finding, choice);
  return { status, answer, choice, note, decided_by, id, source, message };
}

/** Ends a question, so that asking it again needs a new answer, even with its key. */
export async function withdrawQuestion(
  connection: Connection,
  { id, source }: QuestionResult,
): Promise<void> {
  const path = `${findingsPath(source)}/${encodeURIComponent(id)}/withdraw`;
  await send(connection, { method: "POST", path, body: {} });
}

/** Posts a question's card at once, and waits for its answer. */
export async function askQuestion(
  connection: Connection,
  { source: named, ...question }: Question,
  wait: QuestionWait,
): Promise<QuestionResult> {
  wait.signal?.throwIfAborted();
  const source = named ?? (await ownSource(connection));
  const first = await findingAt(connection, {
    method: "POST",
    path: findingsPath(source),
    body: { ...question, at_once: true },
  });
  if (statusOf(first) === "timed_out") wait.onPosted?.(first);
  const path = `${findingsPath(source)}/${encodeURIComponent(first.id)}`;
  const finding = await awaitAnswer(connection, path, first, wait);
  return resultOf(finding, source, question.options);
}
