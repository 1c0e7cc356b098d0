// Starts the HTTP servers: the API with the web page, and the metrics.
import type { AddressInfo } from "node:net";
import type { FastifyInstance } from "fastify";
import {
  buildMetricsServer,
  metricsRoute,
} from "../../adapters/http/routes/health.ts";
import { createMetrics, type Metrics } from "../../adapters/metrics/index.ts";
import { addressOf } from "../../src/config/address.ts";
import { noteStart } from "../../src/config/last-start.ts";
import type { Settings } from "../../src/config/settings.ts";
import { Tail } from "../../src/ledger/tail.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { runPeriodically } from "../../src/time/periodic.ts";
import type { openBacklog } from "../../worker/backlog.ts";
import type { OpenContext } from "./open.ts";

const IDLE_CHECK_MS = 50;

/** `setting` names where the port came from, for the error message. */
async function listen(
  app: FastifyInstance,
  { host, port }: { host: string; port: number },
  setting: string,
): Promise<void> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new Refusal(
      "unavailable",
      isTaken
        ? `Port ${port} is already in use. Stop what is using it, or set ${setting} to another.`
        : `Cannot listen on ${host} port ${port} (${messageOf(error)}). Check DESK_HOST and ${setting}.`,
    );
  }
}

/** Starts counting. The metrics are served on `port`, or else returned for the API to serve. */
export async function startMetrics(
  { context, address }: OpenContext,
  { host, queueUrl: queueAddress }: Settings,
  port: number | undefined,
) {
  // BullMQ is loaded at the first scrape, since an API process needs it for nothing else.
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

/** Serves the API and the web page, and gives the function that stops them. */
export async function startApi(
  { context, address }: OpenContext,
  settings: Settings,
  metrics?: Metrics,
) {
  const { host } = settings;
  const last = await context.ledger.last();
  const tail = new Tail(address, last?.id ?? "0", context.log);
  const { buildServer } = await import("../../adapters/http/server.ts");
  const app = await buildServer(context, tail);
  if (metrics) metricsRoute(app, metrics);
  try {
    await listen(app, settings, "DESK_PORT");
  } catch (error) {
    tail.close();
    throw error;
  }
  // With DESK_PORT=0 the system has picked the port.
  const listening = addressOf(host, (app.server.address() as AddressInfo).port);
  if (context.url === addressOf(host, 0)) context.url = listening;
  noteStart(settings.dataDir, {
    addresses: [listening, context.url],
    hasOutsideRedis: settings.redisUrl !== undefined,
  });
  return async () => {
    // Keep-alive connections that go idle during the stop would otherwise delay it.
    const sweep = runPeriodically(
      IDLE_CHECK_MS,
      () => app.server.closeIdleConnections(),
      () => {},
    );
    await app.close();
    await sweep.stop();
  };
}
