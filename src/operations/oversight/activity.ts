import { isHold } from "../../holds/allowed-call.ts";
import { holdsOf } from "../../ledger/views/views.ts";
import { type ChangeRow, outcomeFields } from "../../reports/call-rows.ts";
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

export interface Activity {
  agents: AgentActivity[];
  calls: KeyedRow[];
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

/** A call may have been decided or edited since its row was read. */
async function refreshed(context: Context, row: KeyedRow): Promise<KeyedRow> {
  const call = await findCall(context, row.id);
  if (!call) return row;
  const { preview } = isHold(call) ? (call.edited ?? call) : row;
  return { ...row, ...outcomeFields(call), preview };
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

  readonly #catchUp = coalesce(async () => {
    const since = this.#context.now() - DAY;
    const query = { since, after: this.#cursor, changes: "true" } as const;
    // A read that fails partway leaves no cursor, so the next starts again and counts no call twice.
    if (!this.#cursor) this.#recent = new RecentCalls();
    this.#cursor = undefined;
    for await (const line of readLog(this.#context, query)) {
      if ("end" in line) this.#cursor = line.end;
      else this.#recent.add(line);
    }
    this.#recent.forgetBefore(since);
    return this.#recent;
  });
}
