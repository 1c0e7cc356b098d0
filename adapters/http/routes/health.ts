import { type FastifyInstance, fastify } from "fastify";
import type { Context } from "../../../src/operations/context.ts";
import { disconnectedPlatforms } from "../../../src/operations/schedule/presence.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Metrics } from "../../metrics/index.ts";
import { problemHandler } from "../problems.ts";

const tokenless = (summary: string) => ({ schema: { summary, security: [] } });

export function healthRoutes(app: FastifyInstance, context: Context): void {
  const health = tokenless("Check that Redis accepts writes");
  app.get("/healthz", health, async () => {
    await context.ledger.checkWritable();
    return { status: "ok" };
  });

  const ready = tokenless("Check Redis, its replicas and every chat platform");
  app.get("/readyz", ready, async () => {
    await context.ledger.checkWritable();
    await context.ledger.checkCanRelease();
    const down = await disconnectedPlatforms(context);
    const { platforms } = context;
    if (down.length === 0) return { status: "ok", platforms };
    throw new Refusal("unavailable", `Not connected to ${down.join(" or ")}.`);
  });
}

/** Needs no token. The metrics name nobody, and a scraper should not hold a token that can ask or decide. */
export function metricsRoute(app: FastifyInstance, metrics: Metrics): void {
  app.get(
    "/metrics",
    tokenless("Prometheus metrics"),
    async (_request, reply) =>
      reply.type(metrics.contentType).send(await metrics.read()),
  );
}

/** Metrics and health alone, for a process of any role. */
export function buildMetricsServer(context: Context, metrics: Metrics) {
  const app = fastify({ forceCloseConnections: true });
  app.setErrorHandler(problemHandler(context));
  healthRoutes(app, context);
  metricsRoute(app, metrics);
  return app;
}
