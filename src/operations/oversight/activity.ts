import type { Args } from "../../calls/call.ts";
import {
  amountsIn,
  type Display,
  describeEditsAsMoney,
  withMoney,
} from "../../calls/display.ts";
import { withEdits } from "../../calls/edit.ts";
import { previewOf } from "../../calls/preview.ts";
import { isHold } from "../../holds/allowed-call.ts";
import { holdArgs, holdsOf } from "../../ledger/views/views.ts";
import { displayFor } from "../../policy/route.ts";
import {
  type CallRow,
  type ChangeRow,
  outcomeFields,
} from "../../reports/call-rows.ts";
import {
  type ActivityFilter,
  type AgentActivity,
  type KeyedRow,
  RecentCalls,
} from "../../reports/recent.ts";
import type { Actor } from "../../team/actor.ts";
import { coalesce } from "../../time/coalesce.ts";
import { DAY } from "../../time/duration.ts";
import { asManager } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { readLog } from "./log.ts";
import { findCall } from "./period.ts";
import { listTokens } from "./tokens.ts";

export type ActivityRow = KeyedRow & { editsInWords?: string };

export interface Activity {
  agents: AgentActivity[];
  calls: ActivityRow[];
  /** The latest edits of the policy and the team file, the newest first. */
  changes: ChangeRow[];
}

/** Agents with a token, a held call or an entry in the team file. An agent that calls over the queue may have none of these. */
export async function knownAgents(context: Context): Promise<string[]> {
  const [tokens, indexes] = await Promise.all([
    listTokens(context),
    context.ledger.indexNames(),
  ]);
  const prefix = holdsOf("");
  const names = new Set([
    ...context.config.team.agents.keys(),
    ...tokens.flatMap((token) =>
      token.kind === "agent" && !token.revokedAt ? token.name : [],
    ),
    ...indexes
      .filter((index) => index.startsWith(prefix))
      .map((index) => index.slice(prefix.length)),
  ]);
  return [...names].sort();
}

/** Adds the agents that called in the last day, for the list of those that can be paused. */
export function withActive(known: string[], { agents }: Activity): string[] {
  return [...new Set([...known, ...agents.map(({ agent }) => agent)])].sort();
}

/** Keeps a preview that has no amount in it, which is in the order of what its rule read. */
function previewWithMoney(preview: string, args: Args, display?: Display) {
  const paths = amountsIn(display, args).map(({ path }) => path);
  return paths.length > 0
    ? previewOf(withMoney(display, args), paths)
    : preview;
}

/** A call may have been decided or edited since its row was read. */
async function refreshed(
  context: Context,
  row: KeyedRow,
): Promise<ActivityRow> {
  const call = await findCall(context, row.id);
  if (!call) return row;
  const current = { ...row, ...outcomeFields(call) };
  if (!isHold(call) || !call.edited) return current;
  const { display, edited } = call;
  const sent = (await context.ledger.get(holdArgs, call.id)) ?? {};
  const args = withEdits(sent, edited.edits);
  return {
    ...current,
    preview: previewWithMoney(edited.preview, args, display),
    editsInWords: describeEditsAsMoney(display, args, edited.edits, 60),
  };
}

/** The last day of the log. A process reads it whole when first asked, and after that only what is new. */
export class ActivityLog {
  readonly #context: Context;
  #recent = new RecentCalls();
  #cursor: string | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** For managers. */
  async read(actor: Actor, filter: ActivityFilter = {}): Promise<Activity> {
    await asManager(this.#context, actor);
    const recent = await this.#catchUp();
    const [agents, changes] = [recent.agents(), recent.changes];
    const calls = await Promise.all(
      recent.latest(filter).map((call) => refreshed(this.#context, call)),
    );
    return { agents, calls, changes };
  }

  /** The call log keeps no formats, so they are taken from the policy in force. */
  #withMoney(row: CallRow | ChangeRow): CallRow | ChangeRow {
    if ("changed" in row || !row.args) return row;
    const { args, preview } = row;
    const display = displayFor(this.#context.config.policy, { ...row, args });
    return display
      ? { ...row, preview: previewWithMoney(preview, args, display) }
      : row;
  }

  readonly #catchUp = coalesce(async () => {
    const since = this.#context.now() - DAY;
    const query = { since, after: this.#cursor, changes: "true" } as const;
    // A read that fails partway leaves no cursor, so the next starts again and counts no call twice.
    if (!this.#cursor) this.#recent = new RecentCalls();
    this.#cursor = undefined;
    for await (const line of readLog(this.#context, query)) {
      if ("end" in line) this.#cursor = line.end;
      else this.#recent.add(this.#withMoney(line));
    }
    this.#recent.forgetBefore(since);
    return this.#recent;
  });
}
