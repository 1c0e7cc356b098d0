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

/** What a platform's error answers mean. */
export interface ErrorTable {
  title: string;
  token: { variable: string; refusedWith: RegExp; fix: string };
  /** The first that matches decides. Any other answer is `refused`, which needs a person. */
  kinds: [DeliveryErrorKind, RegExp][];
  /** Each key is a regular expression for the answers that have this fix. */
  fixes: Record<string, string>;
}

/** The constructors of one platform's errors. */
export function platformErrors({ title, token, kinds, fixes }: ErrorTable) {
  return {
    answered(answer: string, knownFix?: string) {
      if (token.refusedWith.test(answer)) {
        const problem = `${title} refused ${token.variable}: ${answer}`;
        const fix = `${token.fix} Save it as ${token.variable}, and restart the desk if it is running.`;
        return new PlatformError("refused", problem, { fix, isBadToken: true });
      }
      const kind =
        kinds.find(([, pattern]) => pattern.test(answer))?.[0] ?? "refused";
      const fix =
        knownFix ??
        Object.entries(fixes).find(([key]) => answer.match(key))?.[1];
      const problem = `${title} answered ${answer}`;
      return new PlatformError(kind, problem, { answer, fix });
    },
    unanswered(cause: string) {
      const problem = `There was no answer from ${title} (${cause})`;
      const fix = `Check the network, and ${title.toUpperCase()}_API_URL if it is set.`;
      return new PlatformError("unsure", problem, { fix });
    },
    rateLimited(retryAfter: number) {
      const problem = `${title} asked the desk to slow down`;
      return new PlatformError("limited", problem, { retryAfter });
    },
  };
}

/** Whether the platform itself sent this error, with words that match. */
export function isAnswer(error: unknown, pattern: RegExp): boolean {
  return (
    error instanceof PlatformError && pattern.test(error.details.answer ?? "")
  );
}
