import { buildMetricsServer } from "../../adapters/http/metrics-server.ts";
import { createMetrics } from "../../adapters/metrics/index.ts";
import type { Settings } from "../../src/config/settings.ts";
import type { openBacklog } from "../../worker/backlog.ts";
import { listen } from "./listen.ts";
import type { OpenContext } from "./open.ts";

/** Starts counting. With a port the metrics are served there, and else they are for the API to serve. */
export async function startMetrics(
  { context, address }: OpenContext,
  { host, queueUrl: queueAddress }: Settings,
  port: number | undefined,
) {
  // An API process that nobody scrapes need not load BullMQ.
  let opened: Promise<ReturnType<typeof openBacklog>> | undefined;
  const backlog = () => {
    opened ??= import("../../worker/backlog.ts").then(({ openBacklog }) =>
      openBacklog(context, { address, queueAddress }),
    );
    return opened;
  };
  const metrics = createMetrics(context, {
    events: async () => (await backlog()).events(),
    ownJobs: async () => (await backlog()).ownJobs(),
    intakeJobs: async () => (await backlog()).intakeJobs(),
    checkIntake: async () => (await backlog()).checkIntake(),
  });
  const close = async () => (await opened)?.close();
  if (port === undefined) return { forApi: metrics, stop: close };

  const app = buildMetricsServer(context, metrics);
  await listen(app, { host, port }, "--metrics-port");
  return { stop: () => app.close().then(close) };
}
