import type { FastifyInstance } from "fastify";
import { fastify } from "fastify";
import type { Context } from "../../../src/operations/context.ts";
import { isConnected } from "../../../src/operations/schedule/presence.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Metrics } from "../../metrics/index.ts";
import { problemHandler } from "../problems.ts";

export function healthRoutes(app: FastifyInstance, context: Context): void {
  const schema = (summary: string) => ({ schema: { summary, security: [] } });

  app.get("/healthz", schema("Check that Redis accepts writes"), async () => {
    await context.ledger.checkWritable();
    return { status: "ok" };
  });

  app.get(
    "/readyz",
    schema("Check Redis, its replicas and every chat platform"),
    async () => {
      await context.ledger.checkWritable();
      await context.ledger.checkCanRelease();
      const down: string[] = [];
      for (const platform of context.platforms) {
        if (!(await isConnected(context, platform))) down.push(platform);
      }
      if (down.length > 0) {
        throw new Refusal(
          "unavailable",
          `Not connected to ${down.join(" or ")}.`,
        );
      }
      return { status: "ok", platforms: context.platforms };
    },
  );
}

/** Needs no token. The metrics name nobody, and a scraper should not hold a token that can ask or decide. */
export function metricsRoute(app: FastifyInstance, metrics: Metrics): void {
  const schema = { summary: "Prometheus metrics", security: [] };
  app.get("/metrics", { schema }, async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.read()),
  );
}

/** Metrics and health alone, for a process of any role. */
export function buildMetricsServer(
  context: Context,
  metrics: Metrics,
): FastifyInstance {
  const app = fastify({ forceCloseConnections: true });
  app.setErrorHandler(problemHandler(context));
  healthRoutes(app, context);
  metricsRoute(app, metrics);
  return app;
}
