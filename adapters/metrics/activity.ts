// Counters of what this process has done since it started. No label takes a value from an agent.
import { Counter, Histogram, type Registry } from "prom-client";
import type { LedgerEvent } from "../../src/ledger/events.ts";
import { holds } from "../../src/ledger/views/views.ts";
import type { Context } from "../../src/operations/context.ts";
import { SECOND } from "../../src/time/duration.ts";

const DECISIONS: Partial<Record<LedgerEvent["type"], string>> = {
  "hold.approved": "approved",
  "hold.allowed": "allowed",
  "hold.denied": "denied",
  "hold.expired": "expired",
  "hold.cancelled": "cancelled",
  "hold.blocked": "blocked",
};

const BUCKET_SECONDS = [5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600];

export function countActivity(context: Context, registry: Registry): void {
  const registers = [registry];
  const stored = { allow: 0, ask: 0, block: 0 };
  new Counter({
    name: "desk_calls_total",
    help: "Calls by verdict. A held call counts once, however often it is repeated.",
    labelNames: ["verdict"],
    registers,
    // Calls are counted in plain numbers and copied at each scrape, which keeps label look-ups off the path of a call.
    collect() {
      const logged = context.callLog.counts;
      this.reset();
      this.inc({ verdict: "allow" }, logged.allow + stored.allow);
      this.inc({ verdict: "ask" }, stored.ask);
      this.inc({ verdict: "block" }, logged.block + stored.block);
    },
  });
  const decisions = new Counter({
    name: "desk_decisions_total",
    help: "What became of held calls.",
    labelNames: ["decision"],
    registers,
  });
  for (const decision of Object.values(DECISIONS)) {
    decisions.inc({ decision }, 0);
  }
  const timeToDecide = new Histogram({
    name: "desk_time_to_decide_seconds",
    help: "From a hold's opening to its approval or denial by a person.",
    buckets: BUCKET_SECONDS,
    registers,
  });

  const observeDecision = async (id: string, decidedAt: number) => {
    const hold = await context.ledger.get(holds, id).catch(() => undefined);
    if (!hold) return;
    timeToDecide.observe(Math.max(decidedAt - hold.openedAt, 0) / SECOND);
  };
  context.ledger.onStored = (event) => {
    if (event.type === "call.passed") stored.allow++;
    if (event.type === "hold.opened") stored.ask++;
    if (event.type === "job.blocked") stored.block++;
    const decision = DECISIONS[event.type];
    if (decision) decisions.inc({ decision });
    const isByPerson =
      event.type === "hold.denied" ||
      (event.type === "hold.approved" && !event.under);
    if (isByPerson) void observeDecision(event.hold, event.at);
  };
}
