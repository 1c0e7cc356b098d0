import { visible } from "../../../src/text/visible.ts";
import {
  formatDuration,
  HOUR,
  MINUTE,
  SECOND,
} from "../../../src/time/duration.ts";
import { runPeriodically } from "../../../src/time/periodic.ts";
import type { Answer } from "../client/answer.ts";

const CLEAR_LINE = "\r\x1b[K";

function clock(ms: number): string {
  const left = Math.max(ms, 0);
  const minutesAndSeconds = new Date(left).toISOString().slice(14, 19);
  return `${Math.floor(left / HOUR)}:${minutesAndSeconds}`;
}

/** Shows on stderr where to decide and how long is left. Returns a function that stops the display. */
export function showCountdown(answer: Answer, deadline: number): () => void {
  const { approval_url: url, execution_id: id, expires_at } = answer;
  const { stderr } = process;
  const end = Math.min(deadline, Date.parse(expires_at ?? "") || deadline);
  const where = visible(`${url ?? ""} (or: desk approve ${id})`.trim());
  stderr.write(`This needs a person's approval: ${where}\n`);
  if (!Number.isFinite(end)) return () => {};

  function draw() {
    const left = end - Date.now();
    stderr.write(
      stderr.isTTY
        ? `${CLEAR_LINE}Waiting, ${clock(left)} left. Ctrl-C cancels.`
        : `Waiting, ${formatDuration(left)} left.\n`,
    );
  }
  draw();
  // In a log, one line a minute keeps a CI job from being killed for lack of output.
  const timer = runPeriodically(stderr.isTTY ? SECOND : MINUTE, draw, () => {});
  return () => {
    timer.stop();
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  };
}
