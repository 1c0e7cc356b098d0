import { type FastifyInstance, fastify } from "fastify";
import type { Context } from "../../src/operations/context.ts";
import type { Metrics } from "../metrics/index.ts";
import { problemHandler } from "./problems.ts";
import { healthRoutes, metricsRoute } from "./routes/health.ts";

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
