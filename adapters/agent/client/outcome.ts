// How a call ended. An abort, a time-out or a broken connection leaves that unknown. It is never
// reported as a failure: the call may have taken effect, and a repeat would be asked as a new call.

export interface Outcome {
  ok: boolean;
  detail?: string;
}

/** -31098 is the error code of `desk mcp` for a lost response. Version 0.1 sent -32098. */
const INTERRUPTION_MESSAGES =
  /-3[12]098|may have acted|timed out|connection closed|interrupted by user|(request|operation|execution|command) (was )?(aborted|cancell?ed|interrupted)/i;
const INTERRUPTION_NAMES =
  /abort|timeout|ETIMEDOUT|ECONNRESET|EPIPE|ERR_SOCKET/i;

/** The outcome for an error message, or undefined if the message says that the call was interrupted. */
export function failureFrom(detail: string | undefined): Outcome | undefined {
  const text = detail ?? "";
  // An exit code means that the command ended, whatever it printed.
  const isUnknown =
    !/^Exit code/i.test(text) && INTERRUPTION_MESSAGES.test(text);
  return isUnknown ? undefined : { ok: false, detail };
}

/** Whether a thrown error, or one of its causes, is an abort, a time-out or a broken connection. */
export function isInterruption(error: unknown, maxDepth = 5): boolean {
  if (!(error instanceof Error)) return false;
  const code = "code" in error ? error.code : "";
  const names = `${error.constructor.name} ${error.name} ${code}`;
  if (INTERRUPTION_NAMES.test(names)) return true;
  return maxDepth > 0 && isInterruption(error.cause, maxDepth - 1);
}
