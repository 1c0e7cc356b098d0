// What happened at a terminal cannot be asked for again. If the desk is down, the report is kept, and
// sent when a later event finds the desk up.
import type { DialogStep } from "../../../src/holds/dialog.ts";
import { reportDialog, sendOutcome } from "../client/holds.ts";
import { isTransient } from "../client/http.ts";
import type { Outcome } from "../client/outcome.ts";
import type { HookOptions } from "./options.ts";

interface Report {
  hold: string;
  step: DialogStep;
  outcome?: Pick<Outcome, "ok">;
}

const prefixOf = ({ agent, connection }: HookOptions) =>
  `unsent-${agent.name}-${new URL(connection.url).host}-`;

/** False if the desk cannot be reached. A refusal is final. */
async function isTaken({ hold, step, outcome }: Report, options: HookOptions) {
  try {
    await reportDialog(options.connection, hold, step);
    if (outcome) await sendOutcome(options.connection, hold, outcome);
    return true;
  } catch (error) {
    return !isTransient(error);
  }
}

/** `outcome` is only for sending later. */
export async function sendOrKeep(report: Report, options: HookOptions) {
  if (await isTaken({ ...report, outcome: undefined }, options)) return;
  const key = `${prefixOf(options)}${report.hold}-${report.outcome ? "outcome" : "step"}`;
  await options.state.put(key, JSON.stringify(report));
}

export async function sendUnsent(options: HookOptions): Promise<void> {
  const { state, connection } = options;
  const noStart = {
    ...options,
    connection: { ...connection, startDesk: undefined },
  };
  for (const key of await state.keys()) {
    const text = key.startsWith(prefixOf(options)) && (await state.get(key));
    if (text && (await isTaken(JSON.parse(text), noStart)))
      await state.take(key);
  }
}
