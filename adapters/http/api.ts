import type { FastifyInstance, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import { readFields } from "../../src/input/fields.ts";
import { parseStrictJson } from "../../src/input/strict-json.ts";
import { identify } from "../../src/operations/access/identify.ts";
import type { Context } from "../../src/operations/context.ts";
import { Refusal } from "../../src/refusal.ts";
import type { TokenActor } from "../../src/team/actor.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";

export const CALLS = "/v1/calls";

declare module "fastify" {
  interface FastifyRequest {
    /** On the token routes: whose request it claims to be. */
    actor: TokenActor;
  }
}

function actorOf({ headers }: FastifyRequest): TokenActor {
  const secret = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1];
  if (!secret) {
    throw new Refusal(
      "unauthenticated",
      "Send the header `Authorization: Bearer TOKEN`. `desk token create` makes a token.",
    );
  }
  const surface = headers["user-agent"] === "desk-cli" ? "cli" : "api";
  return { surface, token: hashOfSecret(secret) };
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parseBody(body: Buffer) {
  if (body.length === 0) return undefined;
  let text: string;
  try {
    text = utf8.decode(body);
  } catch {
    throw new Refusal("invalid", "The body is not valid UTF-8.");
  }
  return parseStrictJson(text);
}

/** Sets up a scope for the token routes: authentication first, then strict JSON and the schemas. */
export function apiScope(app: FastifyInstance, context: Context) {
  app.decorateRequest("actor");
  const seenValid = new Set<string>();
  // Nobody without a token gets a body read, or learns what is wrong with one.
  app.addHook("onRequest", async (request) => {
    const actor = actorOf(request);
    request.actor = actor;
    // This saves a trip to Redis before every tool call. `requestCall` reads the token afresh.
    const isCall =
      request.method === "POST" && request.routeOptions.url === CALLS;
    if (isCall && seenValid.has(actor.token)) return;
    await identify(context, actor);
    seenValid.add(actor.token);
  });
  // Any content type: `curl -d` calls JSON a form, and no browser can add the token by itself.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    "*",
    { parseAs: "buffer" },
    async (_request: unknown, body: Buffer) => parseBody(body),
  );
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => {
    const compiled = z.compile(schema);
    const topName = httpPart === "body" ? "The body" : "The address";
    return (data) => {
      try {
        return { value: readFields(compiled, data ?? {}, topName) };
      } catch (error) {
        return { error: error as Error };
      }
    };
  });
  app.setSerializerCompiler(() => JSON.stringify);
  return app.withTypeProvider<ZodTypeProvider>();
}

export type Api = ReturnType<typeof apiScope>;
