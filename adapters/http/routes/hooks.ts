// The hook for a coding agent that posts its events over HTTP. It runs the same code as `desk
// hook`, which means that it calls this server's own API as a client.

import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { argsObject } from "../../../src/calls/request.ts";
import { addressOf } from "../../../src/config/address.ts";
import { MAX_CALL_BYTES } from "../../../src/input/strict-json.ts";
import { topFieldsOf } from "../../../src/input/top-fields.ts";
import type { Context } from "../../../src/operations/context.ts";
import { Refusal } from "../../../src/refusal.ts";
import { HOOK_WAIT, parseWait } from "../../agent/client/wait.ts";
import { outputFor } from "../../agent/hooks/answer.ts";
import type { HookEvent } from "../../agent/hooks/coding-agent.ts";
import { agentNamed, HTTP_AGENT_NAMES } from "../../agent/hooks/registry.ts";
import { HOOK_STATE_TTL_MS, type HookState } from "../../agent/hooks/state.ts";
import { apiScope, parseBody } from "../api.ts";

/** An event that reports an outcome carries the tool's whole output. */
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

const querystring = z.object({
  root: z.string().describe("The project's top folder."),
  home: z.string().optional().describe("The user's home folder."),
  wait: z.string().default(HOOK_WAIT).describe("How long a held call waits."),
  unattended: z.enum(["true", "false"]).default("false"),
});

/** Kept in Redis, because another process may receive the next event. */
function stateInRedis(
  { ledger: { redis } }: Context,
  token: string,
): HookState {
  const key = `desk:running:${token}`;
  return {
    async put(name, value) {
      await redis
        .multi()
        .hset(key, name, value)
        .pexpire(key, HOOK_STATE_TTL_MS)
        .exec();
    },
    get: async (name) => (await redis.hget(key, name)) ?? undefined,
    async take(name) {
      const value = await redis.hget(key, name);
      return value && (await redis.hdel(key, name)) ? value : undefined;
    },
    keys: () => redis.hkeys(key),
  };
}

function connectionOf({ socket, headers }: FastifyRequest) {
  return {
    url: addressOf(`${socket.localAddress}`, Number(socket.localPort)),
    token: `${headers.authorization}`.replace(/^Bearer/i, "").trim(),
  };
}

/**
 * An event about a new call is parsed as strictly as any call. One that only says how a call ended
 * may be large or malformed, and is still accepted.
 */
function readEvent(body: Buffer, request: FastifyRequest) {
  try {
    if (body.length <= MAX_CALL_BYTES) return parseBody(body);
    throw new Refusal("too_large", "The body is over the limit of 1 MiB.");
  } catch (refusal) {
    const { host } = request.params as { host: string };
    const event = topFieldsOf(body);
    if (event && isEnding(host, event)) return event;
    throw refusal;
  }
}

function isEnding(host: string, event: HookEvent): boolean {
  try {
    const step = agentNamed(host).stepOf(event, { unattended: false });
    return step?.type === "outcome" || step?.type === "end";
  } catch {
    return false;
  }
}

/** Needs a Fastify scope of its own, because it has its own body parser. */
export function hookRoutes(scope: FastifyInstance, context: Context): void {
  const api = apiScope(scope, context, readEvent);
  const waits = new Set<AbortController>();
  const closing = new Refusal(
    "unavailable",
    "The desk is stopping. Repeat the call later.",
  );
  api.addHook("preClose", async () => {
    for (const wait of waits) wait.abort(closing);
  });

  api.post("/v1/hooks/:host", {
    bodyLimit: MAX_EVENT_BYTES,
    schema: {
      summary: "Answer a coding agent's hook event, as `desk hook` does",
      params: z.object({ host: z.enum(HTTP_AGENT_NAMES) }),
      querystring,
      body: argsObject,
      response: {
        200: argsObject.describe("The reply, in the agent's own format."),
      },
    },
    handler: async (request, reply) => {
      const { root, home, wait, unattended } = request.query;
      const agent = agentNamed(request.params.host);
      const stop = new AbortController();
      const options = {
        agent,
        connection: connectionOf(request),
        waitMs: parseWait(wait),
        unattended: unattended === "true",
        workspace: { root, home },
        state: stateInRedis(context, request.actor.token),
        signal: stop.signal,
        // If the desk is stopping, the agent still wants the call and will repeat it.
        keepsHold: () => stop.signal.reason === closing,
      };
      const event = request.body;
      const step = agent.stepOf(event, options);
      const hangUp = () =>
        stop.abort(new Refusal("unavailable", "The agent has gone."));
      waits.add(stop);
      reply.raw.once("close", hangUp);
      try {
        return { ...(await outputFor(event, step, options)) };
      } catch (error) {
        if (step?.type !== "call" || !(error instanceof Refusal)) throw error;
        // The agent shows the model the cause only if the response is a 200.
        const text = `Decision Desk: ${error.message}`;
        return { ...agent.outputOf({ type: "deny", text }, event) };
      } finally {
        waits.delete(stop);
        reply.raw.off("close", hangUp);
      }
    },
  });
}
