// The routes that stream the log and the audit.

import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { asManager } from "../../../src/operations/access/identify.ts";
import type { Context } from "../../../src/operations/context.ts";
import { readAudit } from "../../../src/operations/oversight/audit.ts";
import { readLog } from "../../../src/operations/oversight/log.ts";
import { auditQuery, logQuery } from "../../../src/reports/query.ts";
import { inBatches, type Report } from "../../../src/reports/stream.ts";
import type { Api } from "../api.ts";

const description =
  'For managers. JSON Lines, oldest first; a whole answer ends with `{"end": ...}`.';

async function* jsonLines(report: Report<object>) {
  for await (const lines of inBatches(report)) {
    yield lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  }
}

export function recordRoutes(api: Api, context: Context): void {
  const send = async (reply: FastifyReply, report: Report<object>) => {
    await asManager(context, reply.request.actor);
    return reply
      .type("application/x-ndjson")
      .send(Readable.from(jsonLines(report), { objectMode: false }));
  };
  api.get("/v1/log", {
    schema: {
      summary: "Every call and its verdict",
      description,
      querystring: logQuery,
    },
    handler: ({ query }, reply) => send(reply, readLog(context, query)),
  });
  api.get("/v1/audit", {
    schema: {
      summary: "Who decided what",
      description,
      querystring: auditQuery,
    },
    handler: ({ query }, reply) => send(reply, readAudit(context, query)),
  });
}
