import { collectDefaultMetrics, Registry } from "prom-client";
import type { Desk } from "../../src/operations/desk.ts";
import type { PlatformName } from "../../src/team/team.ts";
import { countActivity } from "./activity.ts";
import { type Backlog, gaugeState } from "./state.ts";

export interface Metrics {
  contentType: string;
  /** In Prometheus's text format. */
  read(): Promise<string>;
}

export function createMetrics(
  desk: Desk,
  platforms: PlatformName[],
  backlog: Backlog,
): Metrics {
  const registry = new Registry();
  countActivity(desk, registry);
  const refresh = gaugeState(desk, registry, platforms, backlog);
  collectDefaultMetrics({ register: registry });
  return {
    contentType: registry.contentType,
    async read() {
      await refresh();
      return registry.metrics();
    },
  };
}
