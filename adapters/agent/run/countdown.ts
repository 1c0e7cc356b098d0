import { visible } from "../../../src/text/visible.ts";
import { formatDuration, HOUR, SECOND } from "../../../src/time/duration.ts";
import type { Answer } from "../client/answer.ts";

const CLEAR_LINE = "\r\x1b[K";

function clock(ms: number): string {
  const left = Math.max(ms, 0);
  const minutesAndSeconds = new Date(left).toISOString().slice(14, 19);
  return `${Math.floor(left / HOUR)}:${minutesAndSeconds}`;
}

/** Shows on stderr where to decide and how long is left. Returns the way to stop it. */
export function showCountdown(answer: Answer, deadline: number): () => void {
  const { approval_url: url, execution_id: id, expires_at } = answer;
  const { stderr } = process;
  const end = Math.min(deadline, Date.parse(expires_at ?? "") || deadline);
  const where = visible(`${url ?? ""} (or: desk approve ${id})`.trim());
  stderr.write(`This needs a person's approval: ${where}\n`);
  if (!Number.isFinite(end)) return () => {};
  if (!stderr.isTTY) {
    // A line a minute also keeps a CI job from being ended for its silence.
    const log = () =>
      stderr.write(`Waiting, ${formatDuration(end - Date.now())} left.\n`);
    log();
    const timer = setInterval(log, 60 * SECOND);
    return () => clearInterval(timer);
  }
  const draw = () =>
    stderr.write(
      `${CLEAR_LINE}Waiting, ${clock(end - Date.now())} left. Ctrl-C cancels.`,
    );
  draw();
  const timer = setInterval(draw, SECOND);
  return () => {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  };
}
