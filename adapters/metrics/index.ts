import { collectDefaultMetrics, Registry } from "prom-client";
import type { Context } from "../../src/operations/context.ts";
import { countActivity } from "./activity.ts";
import { type Backlog, gaugeState } from "./state.ts";

export interface Metrics {
  contentType: string;
  /** In Prometheus's text format. */
  read(): Promise<string>;
}

export function createMetrics(context: Context, backlog: Backlog): Metrics {
  const registry = new Registry();
  countActivity(context, registry);
  const refresh = gaugeState(context, registry, backlog);
  collectDefaultMetrics({ register: registry });
  return {
    contentType: registry.contentType,
    async read() {
      await refresh();
      return registry.metrics();
    },
  };
}
