// What all routes that take a bearer token share: authentication, strict JSON and checks by schema.

import type { FastifyInstance, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import { readFields } from "../../src/input/fields.ts";
import { parseStrictJson } from "../../src/input/strict-json.ts";
import { identify } from "../../src/operations/access/identify.ts";
import type { Context } from "../../src/operations/context.ts";
import { isPass, readPass } from "../../src/operations/sessions/pass.ts";
import { Refusal } from "../../src/refusal.ts";
import type { TokenActor } from "../../src/team/actor.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";

export const CALLS = "/v1/calls";

declare module "fastify" {
  interface FastifyRequest {
    /** The token that the request came with. Operations check it again. */
    actor: TokenActor;
    /** Set if it came with a pass: the coding agent's session that the pass is for. */
    session?: string;
  }
  interface FastifyContextConfig {
    takesPass?: true;
  }
}

function secretOf({ headers }: FastifyRequest): string {
  const secret = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1];
  if (!secret) {
    throw new Refusal(
      "unauthenticated",
      "Send the header `Authorization: Bearer TOKEN`. `desk token create` makes a token.",
    );
  }
  return secret;
}

/** The hash of the token that a pass stands for. */
async function tokenOfPass(context: Context, request: FastifyRequest) {
  if (!request.routeOptions.config.takesPass) {
    throw new Refusal(
      "forbidden",
      "In an agent's shell, only `desk add` and `desk ask` reach the desk.",
    );
  }
  const { token, session } = await readPass(context, secretOf(request));
  request.session = session;
  return token;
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

export function apiScope(
  app: FastifyInstance,
  context: Context,
  parse: (body: Buffer, request: FastifyRequest) => unknown = parseBody,
) {
  app.decorateRequest("actor");
  app.decorateRequest("session");
  const knownTokens = new Set<string>();
  // The token is checked before the body is read, so a caller without one is not told what is wrong with the body.
  app.addHook("onRequest", async (request) => {
    const secret = secretOf(request);
    const actor: TokenActor = {
      surface: request.headers["user-agent"] === "desk-cli" ? "cli" : "api",
      token: isPass(secret)
        ? await tokenOfPass(context, request)
        : hashOfSecret(secret),
    };
    request.actor = actor;
    // Skipping the check saves a round trip on every tool call. It is safe because `requestCall`
    // checks the token itself.
    const isCall =
      request.method === "POST" && request.routeOptions.url === CALLS;
    if (isCall && knownTokens.has(actor.token)) return;
    await identify(context, actor);
    knownTokens.add(actor.token);
  });
  // Every content type is read as JSON, because `curl -d` labels JSON as a form. A cross-site form
  // cannot exploit that, since it cannot add the token.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    "*",
    { parseAs: "buffer" },
    async (request: FastifyRequest, body: Buffer) => parse(body, request),
  );
  // Fastify passes the Refusal that a check throws to the error handler.
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => {
    const compiled = z.compile(schema);
    const topName = httpPart === "body" ? "The body" : "The address";
    return (data) => ({ value: readFields(compiled, data ?? {}, topName) });
  });
  // Response schemas only give the types and the OpenAPI text. They are not checked at run time.
  app.setSerializerCompiler(() => JSON.stringify);
  return app.withTypeProvider<ZodTypeProvider>();
}

export type Api = ReturnType<typeof apiScope>;
