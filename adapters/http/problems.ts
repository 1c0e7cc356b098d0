// Turns errors into HTTP responses, in the "problem details" format of RFC 9457.

import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { maskText } from "../../src/calls/masking.ts";
import type { Context } from "../../src/operations/context.ts";
import { Refusal, type RefusalCode } from "../../src/refusal.ts";

export const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
  })
  .describe("An RFC 9457 problem.");

export const HTTP_STATUS: Record<RefusalCode, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
};

const INTERNAL_ERROR =
  "Decision Desk had an internal error, so nothing is allowed. Its log has the cause.";

function send(reply: FastifyReply, status: number, detail: string) {
  if (status === 401) reply.header("www-authenticate", "Bearer");
  const title = STATUS_CODES[status];
  const body = { type: "about:blank", title, status, detail: maskText(detail) };
  return reply
    .code(status)
    .type("application/problem+json")
    .send(JSON.stringify(body));
}

export function problemHandler(context: Context) {
  return (err: FastifyError, request: FastifyRequest, reply: FastifyReply) => {
    if (err instanceof Refusal)
      return send(reply, HTTP_STATUS[err.code as RefusalCode], err.message);
    if (err.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
      // Keep the connection open. A client that is still sending would see a broken pipe instead of this answer.
      reply.removeHeader("connection");
      request.raw.resume();
      const limit = request.routeOptions.bodyLimit / 2 ** 20;
      return send(reply, 413, `The body is over the limit of ${limit} MiB.`);
    }
    if (err.statusCode && err.statusCode < 500)
      return send(reply, err.statusCode, err.message);
    const route = request.routeOptions.url;
    context.log.error({ err, route }, "a request failed");
    return send(reply, 500, INTERNAL_ERROR);
  };
}
