// Tells the desk what a session is doing, and passes on the decisions that the session has missed.
import { messageOf } from "../../../src/refusal.ts";
import type { SessionReport } from "../../../src/sessions/session.ts";
import { HOUR, SECOND } from "../../../src/time/duration.ts";
import type { CallRequest } from "../client/ask.ts";
import {
  InvalidReply,
  isTransient,
  REQUEST_TIMEOUT_MS,
  send,
} from "../client/http.ts";
import { MAX_LONG_POLL_MS, sleep } from "../client/wait.ts";
import { isInProject, withRepository } from "../workspace.ts";
import type { Reply, SessionStep } from "./coding-agent.ts";
import type { HookOptions } from "./options.ts";
import { howToAsk, sessionSummary } from "./session-summary.ts";
import { sendUnsent } from "./unsent.ts";

const RETRY_MS = 2 * SECOND;
/** After so long an outage a listener gives up, and the session's next prompt carries the news. */
const MAX_OUTAGE_MS = 12 * HOUR;
const MAX_MESSAGE_LENGTH = 20_000;

interface Heard {
  news: { id: string; text: string }[];
  is_listening: boolean;
}

type Report = Omit<SessionStep, "type"> &
  Pick<Partial<SessionReport>, "awaits">;

/** When the event happened, which for a hook's own process is when that started. */
const eventTime = ({ self }: HookOptions) =>
  self ? Math.round(performance.timeOrigin) : Date.now();

async function report(given: Report, options: HookOptions, pollMs = 0) {
  const { agent, connection, signal } = options;
  const { id, state, listens, awaits, workspace, message } = given;
  const place = options.workspace ?? (workspace && withRepository(workspace));
  const body = {
    ...{ id, state, listens, awaits },
    at: eventTime(options),
    workspace: place && { root: place.root, repository: place.repository },
    resume: /^[\w-]+$/.test(id) ? `${agent.resumeCommand} ${id}` : undefined,
    message: message?.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(),
  };
  // A stopped desk is started for a tool call or a new session, and not to be told that one has stopped.
  const startDesk =
    given.state === "started" ? connection.startDesk : undefined;
  const sent = await send(
    { ...connection, startDesk },
    {
      method: "POST",
      path: `/v1/sessions?wait=${pollMs / SECOND}`,
      body,
      timeoutMs: pollMs + REQUEST_TIMEOUT_MS,
      signal: pollMs ? signal : undefined,
    },
  );
  if (Array.isArray(sent.body.news)) return sent.body as unknown as Heard;
  throw new InvalidReply(connection, "has no list of news");
}

/** Has the session told when this hold or question ends. Its repeat of the call works without that, too. */
export async function stopWaitingFor(
  awaits: string,
  { session: id, workspace }: CallRequest,
  options: HookOptions,
): Promise<void> {
  if (!id) return;
  await report({ id, state: "working", awaits, workspace }, options).catch(
    (error) => console.error(messageOf(error)),
  );
}

export async function isPersonAway({ connection }: HookOptions) {
  const { body } = await send(connection, { path: "/v1/sessions/presence" });
  return body.is_away === true;
}

/** Waits while the session is idle, until there is news or none can come. */
async function listen(session: Report, options: HookOptions) {
  const { signal, onWait } = options;
  onWait?.();
  let reachedAt = Date.now();
  while (!signal?.aborted) {
    try {
      await sendUnsent(options);
      const heard = await report(session, options, MAX_LONG_POLL_MS);
      if (heard.news.length > 0 || !heard.is_listening) return heard.news;
      reachedAt = Date.now();
    } catch (error) {
      if (!isTransient(error) || Date.now() - reachedAt > MAX_OUTAGE_MS)
        throw error;
      await sleep(RETRY_MS, signal);
    }
  }
  // The agent has gone. If the session went on first, the desk ignores this as outdated.
  await report({ ...session, state: "ended" }, options);
  return [];
}

const textOf = (news: Heard["news"]) =>
  news.map(({ text }) => `Decision Desk: ${text}`).join("\n\n");

function summaryFor(step: SessionStep, told: string[], options: HookOptions) {
  const own = step.workspace;
  // An HTTP hook runs at the desk, which cannot read the agent's checkouts.
  const isSameProject = (root: string) =>
    root === own?.root ||
    (own !== undefined && !options.workspace && isInProject(root, own));
  return sessionSummary(options.connection, isSameProject, told);
}

export async function replyToSession(
  step: SessionStep,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { state, listens } = step;
  // A listener does this before each poll.
  if (!listens) await sendUnsent(options);
  const hearing = listens
    ? listen(step, options)
    : report(step, options).then((heard) => heard.news);
  // A hook that fails at a prompt or at the end of a turn would trap the session.
  const news = await hearing.catch((error) => {
    if (state === "started") throw error;
    console.error(messageOf(error));
    return [];
  });
  if (state === "started") {
    const told = news.map((one) => one.id);
    const summary = await summaryFor(step, told, options);
    const parts = [howToAsk(options.self), textOf(news), summary];
    return { type: "context", text: parts.filter(Boolean).join("\n\n") };
  }
  if (news.length === 0) return undefined;
  const ending = listens ? "wake" : "continue";
  return {
    type: state === "finished" ? ending : "context",
    text: textOf(news),
  };
}
