import { randomUUID } from "node:crypto";
import type { AddressInfo } from "node:net";
import Fastify, {
  type FastifyError,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import { addressOf } from "../../../../src/config/address.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import type { Connection } from "../../client/connection.ts";
import { REFUSAL_CODES } from "../../client/http.ts";
import { whyBarred } from "../access.ts";
import type { GateOptions } from "../gate.ts";
import { headerMismatch } from "../headers.ts";
import {
  AMBIGUOUS,
  errorLine,
  HEADER_MISMATCH,
  INVALID_REQUEST,
  Message,
} from "../message.ts";
import type { OpenServer } from "../server.ts";
import { createSessions, type Sessions } from "./sessions.ts";

interface ListenOptions extends Omit<GateOptions, "connection"> {
  host: string;
  port: number;
  deskUrl: string;
}

const SESSION = "mcp-session-id";
const MAX_BODY_BYTES = 4 * 1024 * 1024;

function agentOf({ headers }: FastifyRequest, url: string) {
  if (headers.origin) {
    throw new Refusal("forbidden", "The gate does not serve web pages.");
  }
  const token = /^bearer +([!-~]+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!token) {
    throw new Refusal(
      "unauthenticated",
      "Send an agent's desk token, as `Authorization: Bearer TOKEN`.",
    );
  }
  return { url, token };
}

function statusOf(error: FastifyError | Refusal): number {
  if (!(error instanceof Refusal)) return error.statusCode ?? 500;
  const pair = Object.entries(REFUSAL_CODES).find(
    ([, code]) => code === error.code,
  );
  return Number(pair?.[0] ?? 503);
}

function readMessage(body: unknown): Message {
  const message = new Message(typeof body === "string" ? body : "");
  if (!message.isValid) throw new Refusal("invalid", "Send one JSON object.");
  // In valid JSON a line break is only white space, but to a stdio server it ends the message.
  const oneLine = new Message(message.line.replace(/[\r\n]/g, " "));
  if (oneLine.isAmbiguous) throw new Refusal("invalid", AMBIGUOUS);
  return oneLine;
}

async function handlePost(
  sessions: Sessions,
  agent: Connection,
  barredReason: string | undefined,
  request: FastifyRequest,
  reply: FastifyReply,
) {
  const message = readMessage(request.body);
  const givenId = request.headers[SESSION]?.toString();
  if (!message.isRequest) {
    if (givenId) sessions.get(givenId, agent).notify(message);
    return reply.code(202).send();
  }
  // A tool call goes on to the desk, so that the block reaches both the model and the log.
  // A ping keeps an open session alive until the agent is no longer barred.
  const passes = message.method === "tools/call" || message.method === "ping";
  if (barredReason && !passes) throw new Refusal("forbidden", barredReason);

  const shared = message.isSessionless
    ? sessions.sessionless(agent)
    : undefined;
  const inputSchema = await shared?.relay.tools.inputSchemaFor(message);
  const mismatch = headerMismatch(request.headers, message, inputSchema);
  if (mismatch) {
    const error = message.errorLine(HEADER_MISMATCH, mismatch);
    return reply.code(400).type("application/json").send(error);
  }
  // The client may have disconnected while the tools were listed.
  if (request.socket.destroyed) return reply.hijack();
  if (shared) return shared.request(message, reply.hijack().raw);

  const isFirst = message.method === "initialize";
  const id = isFirst ? randomUUID() : givenId;
  if (!id) {
    const reason =
      "Send `initialize` first, and then its Mcp-Session-Id header.";
    throw new Refusal("invalid", reason);
  }
  const session = isFirst ? sessions.add(id, agent) : sessions.get(id, agent);
  session.request(message, reply.hijack().raw.setHeader(SESSION, id));
}

/**
 * Serves the gate over Streamable HTTP. The gate asks the desk about each call with the token that
 * came with it.
 */
export async function listen(
  open: OpenServer,
  { host, port, deskUrl, ...options }: ListenOptions,
) {
  const sessions = createSessions(open, options);
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    forceCloseConnections: true,
  });
  app.addContentTypeParser(
    "application/json",
    { parseAs: "string" },
    (_request, body, done) => done(null, body),
  );
  app.setErrorHandler((error: FastifyError | Refusal, _request, reply) => {
    const status = statusOf(error);
    if (status === 401) reply.header("www-authenticate", "Bearer");
    reply.code(status).type("application/json");
    reply.send(errorLine("null", INVALID_REQUEST, error.message));
  });
  app.route({
    url: "/mcp",
    method: ["POST", "GET", "DELETE"],
    exposeHeadRoute: false,
    async handler(request, reply) {
      const agent = agentOf(request, deskUrl);
      // The desk is asked every time, so a revoked token or a pause takes effect at once.
      const barredReason = await whyBarred(agent, options.call);
      // If the client disconnected meanwhile, no `close` event would follow to clean up after it.
      if (request.socket.destroyed) return reply.hijack();
      if (request.method === "POST")
        return handlePost(sessions, agent, barredReason, request, reply);
      const id = request.headers[SESSION]?.toString();
      if (!id) return reply.code(405).send();
      const session = sessions.get(id, agent);
      if (request.method === "GET") {
        if (barredReason) throw new Refusal("forbidden", barredReason);
        return session.listen(reply.hijack().raw);
      }
      await sessions.end(id);
      return reply.code(204).send();
    },
  });
  await app.listen({ host, port }).catch((error) => {
    const reason = `The gate cannot listen there: ${messageOf(error)}`;
    throw new Refusal("invalid", reason);
  });
  const bound = (app.server.address() as AddressInfo).port;
  return {
    url: `${addressOf(host, bound)}/mcp`,
    async close() {
      await sessions.close();
      await app.close();
    },
  };
}
