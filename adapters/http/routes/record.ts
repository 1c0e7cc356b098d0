import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Desk } from "../../../src/operations/desk.ts";
import { asManager } from "../../../src/operations/identify.ts";
import { readAudit, readLog } from "../../../src/operations/look-back.ts";
import { auditQuery, logQuery } from "../../../src/record/query.ts";
import type { Api } from "../api.ts";

const description =
  'For managers. JSON Lines, oldest first; a whole answer ends with `{"end": ...}`.';

async function* jsonLines(rows: AsyncIterable<unknown>) {
  for await (const row of rows) yield `${JSON.stringify(row)}\n`;
}

export function recordRoutes(api: Api, desk: Desk): void {
  const stream = async (
    request: FastifyRequest,
    reply: FastifyReply,
    rows: AsyncIterable<unknown>,
  ) => {
    await asManager(desk, request.actor);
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
    (request, reply) => stream(request, reply, readLog(desk, request.query)),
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
    (request, reply) => stream(request, reply, readAudit(desk, request.query)),
  );
}
