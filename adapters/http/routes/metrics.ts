import type { FastifyInstance } from "fastify";
import type { Metrics } from "../../metrics/index.ts";

/** It takes no token: the metrics name nobody, and a scraper should not hold one that can ask or decide. */
export function metricsRoute(app: FastifyInstance, metrics: Metrics): void {
  const schema = { summary: "Prometheus metrics", security: [] };
  app.get("/metrics", { schema }, async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.read()),
  );
}
