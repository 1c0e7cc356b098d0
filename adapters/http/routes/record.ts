import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { asManager } from "../../../src/operations/access/identify.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  auditBatches,
  logBatches,
  logWithChanges,
} from "../../../src/operations/oversight/look-back.ts";
import type { Batches } from "../../../src/reports/batches.ts";
import { auditQuery, logQuery } from "../../../src/reports/query.ts";
import type { Api } from "../api.ts";

const description =
  'For managers. JSON Lines, oldest first; a whole answer ends with `{"end": ...}`.';

async function* jsonLines(batches: Batches<object>) {
  for await (const batch of batches) {
    const lines = "end" in batch ? [batch] : batch;
    if (lines.length > 0)
      yield lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  }
}

export function recordRoutes(api: Api, context: Context): void {
  const stream = async (
    request: FastifyRequest,
    reply: FastifyReply,
    rows: Batches<object>,
  ) => {
    await asManager(context, request.actor);
    return reply
      .type("application/x-ndjson")
      .send(Readable.from(jsonLines(rows), { objectMode: false }));
  };
  api.get(
    "/v1/log",
    {
      schema: {
        summary: "Every call and its verdict",
        description,
        querystring: logQuery,
      },
    },
    (request, reply) => {
      const { query } = request;
      const read = query.changes === "true" ? logWithChanges : logBatches;
      return stream(request, reply, read(context, query));
    },
  );
  api.get(
    "/v1/audit",
    {
      schema: {
        summary: "Who decided what",
        description,
        querystring: auditQuery,
      },
    },
    (request, reply) =>
      stream(request, reply, auditBatches(context, request.query)),
  );
}
