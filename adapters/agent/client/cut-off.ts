// An error may mean only that a call was cut off, so that nobody heard how it ended. That is never
// reported as a failure: the record would be untrue, and a repeat would be asked as a new call.

/** -31098 is the code that `desk mcp` gives for a lost answer. A gate on another host may still give -32098. */
const CUT_OFF_WORDS =
  /-3[12]098|may have acted|timed out|connection closed|interrupted by user|(request|operation|execution|command) (was )?(aborted|cancell?ed|interrupted)/i;
const CUT_OFF_NAMES = /abort|timeout|ETIMEDOUT|ECONNRESET|EPIPE|ERR_SOCKET/i;
const MOST_CAUSES = 5;

/** For an error that comes as text. One that begins with an exit code tells of an end, whatever was printed. */
export function saysCutOff(text = ""): boolean {
  return !/^Exit code/i.test(text) && CUT_OFF_WORDS.test(text);
}

/** Whether a thrown error, or one of its causes, is an abort, a time-out or a broken connection. */
export function isCutOff(error: unknown, causes = MOST_CAUSES): boolean {
  if (!(error instanceof Error)) return false;
  const code = "code" in error ? error.code : "";
  return (
    CUT_OFF_NAMES.test(`${error.constructor.name} ${error.name} ${code}`) ||
    (causes > 0 && isCutOff(error.cause, causes - 1))
  );
}
