// Each platform's client throws a PlatformError, so one table of causes and fixes serves card
// delivery, group look-ups, `desk init` and `desk doctor`.
import {
  DeliveryError,
  type DeliveryErrorKind,
} from "../../src/cards/platform.ts";

interface Details {
  fix?: string;
  /** The error as the platform gave it, such as `not_in_channel`. */
  answer?: string;
  isBadToken?: boolean;
  retryAfter?: number;
}

export class PlatformError extends DeliveryError {
  readonly problem: string;
  readonly details: Details;

  constructor(kind: DeliveryErrorKind, problem: string, details: Details = {}) {
    super(kind, `${problem}. ${details.fix ?? ""}`.trim(), details.retryAfter);
    this.problem = problem;
    this.details = details;
  }
}

export type KnownError = [
  answer: RegExp,
  kind: DeliveryErrorKind,
  fix?: string,
];

/** What a platform's errors mean. */
export interface ErrorTable {
  title: string;
  token: { variable: string; refusedWith: RegExp; fix: string };
  known: KnownError[];
}

/** For an error that the platform sent. One that is not in the table is taken to need a person. */
export function answerError(
  { title, token, known }: ErrorTable,
  answer: string,
): PlatformError {
  if (token.refusedWith.test(answer)) {
    const problem = `${title} refused ${token.variable}: ${answer}`;
    const fix = `${token.fix} Save it as ${token.variable}, and restart the desk if it is running.`;
    return new PlatformError("refused", problem, {
      answer,
      fix,
      isBadToken: true,
    });
  }
  const [, kind = "refused", fix] =
    known.find(([pattern]) => pattern.test(answer)) ?? [];
  return new PlatformError(kind, `${title} answered ${answer}`, {
    answer,
    fix,
  });
}

export function noAnswerError(
  { title }: ErrorTable,
  cause: string,
): PlatformError {
  const fix = `Check the network, and ${title.toUpperCase()}_API_URL if it is set.`;
  return new PlatformError(
    "unsure",
    `There was no answer from ${title} (${cause})`,
    { fix },
  );
}

export function rateLimitError(
  { title }: ErrorTable,
  retryAfter: number,
): PlatformError {
  return new PlatformError("limited", `${title} asked the desk to slow down`, {
    retryAfter,
  });
}

/** Whether the platform itself sent this error, with words that match. */
export function isAnswer(error: unknown, pattern: RegExp): boolean {
  return (
    error instanceof PlatformError && pattern.test(error.details.answer ?? "")
  );
}
