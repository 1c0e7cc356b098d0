import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { auditQuery, logQuery } from "../../../src/audit/query.ts";
import { asManager } from "../../../src/operations/access/identify.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  readAudit,
  readLog,
} from "../../../src/operations/oversight/look-back.ts";
import type { Api } from "../api.ts";

const description =
  'For managers. JSON Lines, oldest first; a whole answer ends with `{"end": ...}`.';

async function* jsonLines(rows: AsyncIterable<unknown>) {
  for await (const row of rows) yield `${JSON.stringify(row)}\n`;
}

export function recordRoutes(api: Api, context: Context): void {
  const stream = async (
    request: FastifyRequest,
    reply: FastifyReply,
    rows: AsyncIterable<unknown>,
  ) => {
    await asManager(context, request.actor);
    return reply
      .type("application/x-ndjson")
      .send(Readable.from(jsonLines(rows)));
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
    (request, reply) => stream(request, reply, readLog(context, request.query)),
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
      stream(request, reply, readAudit(context, request.query)),
  );
}
