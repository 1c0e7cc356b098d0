// The log of allowed and blocked calls: a capped stream beside the ledger. Calls are written a moment
// later and in batches, so that no verdict waits for the log. A crash can lose the last few.
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Args, Call, Risk } from "../calls/call.ts";
import { maskArgs, maskNames, maskOptional } from "../calls/masking.ts";
import { CUT } from "../calls/redacted.ts";
import type { Json } from "../input/json.ts";
import type { Reason, Verdict } from "../policy/verdict.ts";
import type { Reader } from "./reader.ts";

export const CALL_LOG_KEY = "desk:calls";
export const CALL_LOG_LENGTH = 100_000;

const MAX_TEXT = 1000;
const MAX_ENTRY = 8000;
const FLUSH_DELAY_MS = 50;

export interface LoggedCall extends Omit<Call, "args"> {
  at: number;
  /** Masked. Absent when they were too large to keep. */
  args?: Args;
  session?: string;
  verdict: Verdict["verdict"];
  /** The risk that the policy gave it; `risk` is what the agent claimed. */
  judgedRisk: Risk;
  reason: Reason;
}

const SCRIPT = `
for _, entry in ipairs(ARGV) do redis.call('XADD', KEYS[1], '*', 'v', '1', 'call', entry) end
redis.call('XTRIM', KEYS[1], 'MAXLEN', '~', ${CALL_LOG_LENGTH})
`;

function cutLongText(_key: string, value: Json) {
  const isLong = typeof value === "string" && value.length > MAX_TEXT;
  return isLong ? value.slice(0, MAX_TEXT) + CUT : value;
}

function serialise(entry: LoggedCall): string {
  const uncut = JSON.stringify(entry);
  if (uncut.length <= MAX_ENTRY) return uncut;
  const cut = JSON.stringify(entry, cutLongText);
  return cut.length <= MAX_ENTRY
    ? cut
    : JSON.stringify({ ...entry, args: undefined });
}

export class CallLog {
  /** How many calls this process has added, by verdict. */
  readonly counts = { allow: 0, ask: 0, block: 0 };
  readonly #redis: Redis;
  readonly #log: Logger;
  #waiting: string[] = [];

  constructor(redis: Redis, log: Logger) {
    this.#redis = redis;
    this.#log = log;
  }

  add(
    call: Call,
    verdict: Verdict,
    session: string | undefined,
    at: number,
    maskedNames = maskNames(call),
  ) {
    this.counts[verdict.verdict]++;
    const { workspace } = maskedNames;
    const entry = serialise({
      at,
      ...maskedNames,
      // Scripts are only for a person to read, and nobody was asked.
      workspace: workspace && { ...workspace, scripts: undefined },
      args: maskArgs(call.args, call),
      session: maskOptional(session),
      verdict: verdict.verdict,
      judgedRisk: verdict.risk,
      reason: verdict.reason,
    });
    if (this.#waiting.push(entry) === 1) {
      setTimeout(() => this.flush(), FLUSH_DELAY_MS).unref();
    }
  }

  async flush(): Promise<void> {
    const entries = this.#waiting;
    if (entries.length === 0) return;
    this.#waiting = [];
    const args = [SCRIPT, 1, CALL_LOG_KEY, ...entries];
    await this.#redis.call("eval", args).catch((err) => {
      this.#log.warn({ err, calls: entries.length }, "calls not logged");
    });
  }
}

/** The id of the log's latest entry, which changes with each call that is logged. */
export async function lastLoggedCall(ledger: Reader) {
  return (await ledger.lastUpTo("+", CALL_LOG_KEY))?.[0];
}
