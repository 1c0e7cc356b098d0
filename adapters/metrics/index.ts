import { collectDefaultMetrics, Registry } from "prom-client";
import type { Context } from "../../src/operations/context.ts";
import { countActivity } from "./activity.ts";
import { type Backlog, gaugeState } from "./state.ts";

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics(context: Context, backlog: Backlog) {
  const registry = new Registry();
  countActivity(context, registry);
  const refresh = gaugeState(context, registry, backlog);
  collectDefaultMetrics({ register: registry });
  return {
    contentType: registry.contentType,
    /** In Prometheus's text format. */
    async read() {
      await refresh();
      return registry.metrics();
    },
  };
}
