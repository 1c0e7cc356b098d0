// How a call ended. An abort, a time-out or a broken connection leaves that unknown. It is never
// reported as a failure: the call may have taken effect, and a repeat would be asked as a new call.

export interface Outcome {
  ok: boolean;
  detail?: string;
}

/** `desk mcp` gives the error code -31098 for a lost response, or -32098 if it is version 0.1. */
const INTERRUPTION_MESSAGES =
  /-3[12]098|may have acted|timed out|connection closed|interrupted by user|(request|operation|execution|command) (was )?(aborted|cancell?ed|interrupted)/i;
const INTERRUPTION_NAMES =
  /abort|timeout|ETIMEDOUT|ECONNRESET|EPIPE|ERR_SOCKET/i;

/** An exit code means that the command ended, whatever it printed. */
export function saysInterrupted(message = ""): boolean {
  return !/^Exit code/i.test(message) && INTERRUPTION_MESSAGES.test(message);
}

/** The outcome for an error message, or undefined if the message says that the call was interrupted. */
export function failureFrom(detail: string | undefined): Outcome | undefined {
  return saysInterrupted(detail) ? undefined : { ok: false, detail };
}

/** Whether a thrown error, or one of its causes, is an abort, a time-out or a broken connection. */
export function isInterruption(error: unknown, maxDepth = 5): boolean {
  if (!(error instanceof Error)) return false;
  const code = "code" in error ? error.code : "";
  const names = `${error.constructor.name} ${error.name} ${code}`;
  if (INTERRUPTION_NAMES.test(names)) return true;
  return maxDepth > 0 && isInterruption(error.cause, maxDepth - 1);
}
