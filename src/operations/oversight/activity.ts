import { statusOfAllowedCall } from "../../holds/allowed-call.ts";
import { asOf } from "../../holds/deadlines.ts";
import { holds, holdsOf, passes } from "../../ledger/views/views.ts";
import { oneByOne } from "../../reports/batches.ts";
import { addOutcome } from "../../reports/call-rows.ts";
import type { ChangeRow } from "../../reports/change-rows.ts";
import {
  type ActivityFilter,
  type AgentActivity,
  RECENT,
  type RecentCall,
  RecentCalls,
} from "../../reports/recent.ts";
import type { Actor } from "../../team/actor.ts";
import { asManager } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { logWithChanges } from "./look-back.ts";
import { listTokens } from "./tokens.ts";

export interface Activity {
  agents: AgentActivity[];
  calls: RecentCall[];
  /** The latest edits of the policy and the team file, the newest first. */
  changes: ChangeRow[];
}

/** Agents with a token, a held call or an entry in the team file. One on the queue may have none. */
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

export function withActive(known: string[], { agents }: Activity): string[] {
  return [...new Set([...known, ...agents.map(({ agent }) => agent)])].sort();
}

async function asItStands(
  context: Context,
  call: RecentCall,
): Promise<RecentCall> {
  if (!call.id) return call;
  const [stored, pass] = await Promise.all([
    context.ledger.get(holds, call.id),
    context.ledger.get(passes, call.id),
  ]);
  if (pass) return { ...call, status: statusOfAllowedCall(pass) };
  if (!stored) return call;
  const hold = asOf(stored, context.now());
  const current = { ...call, preview: (hold.edited ?? hold).preview };
  addOutcome(current, hold);
  return current;
}

/** The last day of the log. A process reads it whole when first asked, and after that only what is new. */
export class ActivityLog {
  readonly #context: Context;
  #recent = new RecentCalls();
  #after: string | undefined;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    this.#context = context;
  }

  /** For managers. */
  async read(actor: Actor, filter: ActivityFilter = {}): Promise<Activity> {
    await asManager(this.#context, actor);
    const caughtUp = this.#reading.then(() => this.#catchUp());
    this.#reading = caughtUp.catch(() => {
      // Going on from the old place would count some calls twice.
      this.#recent = new RecentCalls();
      this.#after = undefined;
    });
    await caughtUp;
    const agents = this.#recent.agents();
    const calls = this.#recent
      .latest(filter)
      .map((call) => asItStands(this.#context, call));
    const changes = this.#recent.changes();
    return { agents, calls: await Promise.all(calls), changes };
  }

  async #catchUp(): Promise<void> {
    const since = this.#context.now() - RECENT;
    const lines = logWithChanges(this.#context, { since, after: this.#after });
    for await (const line of oneByOne(lines)) {
      if ("end" in line) this.#after = line.end;
      else if ("changed" in line) this.#recent.addChange(line);
      else this.#recent.add(line);
    }
    this.#recent.forgetBefore(since);
  }
}
