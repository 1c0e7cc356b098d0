import type { AddressInfo } from "node:net";
import Fastify, {
  type FastifyError,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import { addressOf } from "../../../../src/config/address.ts";
import { objectIn } from "../../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import { type Connection, REFUSAL_CODES } from "../../client/connection.ts";
import { askForBar } from "../access.ts";
import {
  AMBIGUOUS,
  errorLine,
  HEADER_MISMATCH,
  idTextOf,
  isAmbiguous,
  isSessionless,
  writtenAs,
} from "../messages.ts";
import type { OpenServer } from "../server.ts";
import { type CommonOptions, Conversations } from "./conversations.ts";
import { headerMismatch } from "./headers.ts";

export interface Listening extends CommonOptions {
  host: string;
  port: number;
  deskUrl: string;
}

const SESSION = "mcp-session-id";
const LARGEST_BODY = 4 * 1024 * 1024;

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

function readMessage(body: unknown) {
  const message = typeof body === "string" ? objectIn(body) : undefined;
  if (!message) throw new Refusal("invalid", "Send one JSON object.");
  // In valid JSON a line break is only ever white space, but to a stdio server it ends the message.
  const line = String(body).replace(/[\r\n]/g, " ");
  if (isAmbiguous(writtenAs(line), message)) {
    throw new Refusal("invalid", AMBIGUOUS);
  }
  return { line, message };
}

function sessionOf({ headers }: FastifyRequest): string {
  if (headers[SESSION]) return String(headers[SESSION]);
  const fault = "Send `initialize` first, and then its Mcp-Session-Id header.";
  throw new Refusal("invalid", fault);
}

async function post(
  conversations: Conversations,
  agent: Connection,
  bar: string | undefined,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const { line, message } = readMessage(request.body);
  const isRequest = "method" in message && message.id != null;
  // The desk itself blocks a tool call, so that the model and the log both hear of it.
  // A ping keeps an open session alive until the bar is lifted.
  const isSpared = message.method === "tools/call" || message.method === "ping";
  if (bar && isRequest && !isSpared) {
    throw new Refusal("forbidden", bar);
  }
  if (!isRequest) {
    if (request.headers[SESSION]) {
      conversations.session(sessionOf(request), agent).tell(line, message);
    }
    reply.code(202).send();
    return;
  }
  const sessionless = isSessionless(message)
    ? conversations.sessionless(agent)
    : undefined;
  const inputSchema = await sessionless?.inputSchemaOf(message);
  const mismatch = headerMismatch(request.headers, message, inputSchema);
  if (mismatch) {
    const idText = idTextOf(writtenAs(line));
    reply.code(400).type("application/json");
    reply.send(errorLine(idText, HEADER_MISMATCH, mismatch));
  } else if (request.socket.destroyed) {
    // It left while the tools were listed.
    reply.hijack();
  } else if (sessionless) {
    sessionless.request(line, message, reply.hijack().raw);
  } else {
    const isFirst = message.method === "initialize";
    const id = isFirst ? conversations.begin(agent) : sessionOf(request);
    const conversation = conversations.session(id, agent);
    const response = reply.hijack().raw.setHeader(SESSION, id);
    conversation.request(line, message, response);
  }
}

/** Serves the gate over Streamable HTTP. Each call is asked about with its own agent's token. */
export async function listen(
  open: OpenServer,
  { host, port, deskUrl, ...options }: Listening,
) {
  const conversations = new Conversations(open, options);
  const app = Fastify({ bodyLimit: LARGEST_BODY, forceCloseConnections: true });
  app.addContentTypeParser(
    "application/json",
    { parseAs: "string" },
    (_request, body, done) => done(null, body),
  );
  app.setErrorHandler((error: FastifyError | Refusal, _request, reply) => {
    const status = statusOf(error);
    if (status === 401) reply.header("www-authenticate", "Bearer");
    reply.code(status).type("application/json");
    reply.send(errorLine("null", -32600, error.message));
  });
  app.route({
    url: "/mcp",
    method: ["POST", "GET", "DELETE"],
    exposeHeadRoute: false,
    async handler(request, reply) {
      const agent = agentOf(request, deskUrl);
      // The desk is asked every time, so a revoked token or a bar holds at once.
      const bar = await askForBar(agent, options.call);
      // It left while the desk was asked, so no later event would say that it has gone.
      if (request.socket.destroyed) return reply.hijack();
      if (request.method === "POST") {
        await post(conversations, agent, bar, request, reply);
        return reply;
      }
      if (!request.headers[SESSION]) return reply.code(405).send();
      const conversation = conversations.session(sessionOf(request), agent);
      if (request.method === "GET") {
        if (bar) throw new Refusal("forbidden", bar);
        conversation.listen(reply.hijack().raw);
        return reply;
      }
      await conversations.end(sessionOf(request));
      return reply.code(204).send();
    },
  });
  await app.listen({ host, port }).catch((error) => {
    const fault = `The gate cannot listen there: ${messageOf(error)}`;
    throw new Refusal("invalid", fault);
  });
  const bound = (app.server.address() as AddressInfo).port;
  return {
    url: `${addressOf(host, bound)}/mcp`,
    async close() {
      await conversations.close();
      await app.close();
    },
  };
}
