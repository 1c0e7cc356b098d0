import swagger from "@fastify/swagger";
import { type FastifyInstance, type FastifyReply, fastify } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { MAX_CALL_BYTES } from "../../src/input/strict-json.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import { Refusal } from "../../src/refusal.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { webPages } from "../web/index.ts";
import { withoutPrivatePath } from "../web/private-path.ts";
import { wantsPage } from "../web/routes/resume.ts";
import { apiScope } from "./api.ts";
import { problem, problemHandler } from "./problems.ts";
import { callRoutes } from "./routes/calls.ts";
import { deskRoutes } from "./routes/desk.ts";
import { healthRoutes } from "./routes/health.ts";
import { hookRoutes } from "./routes/hooks.ts";
import { oversightRoutes } from "./routes/oversight.ts";
import { recordRoutes } from "./routes/record.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { sourceRoutes } from "./routes/sources.ts";

const NO_ROUTE = "There is no such route. /openapi.json lists them.";

/** Builds a route's OpenAPI text from its schemas. Any route with JSON responses can also answer with a problem. */
const describeRoute: typeof jsonSchemaTransform = (route) => {
  const responses = route.schema?.response;
  if (!responses) return jsonSchemaTransform(route);
  const response = { ...responses, default: problem };
  const schema = { ...route.schema, response };
  return jsonSchemaTransform({ ...route, schema });
};

/** The API and the web pages, not yet listening. */
export async function buildServer(
  context: Context,
  tail: Tail,
): Promise<FastifyInstance> {
  const app = fastify({
    bodyLimit: MAX_CALL_BYTES,
    requestTimeout: 2 * MINUTE,
    routerOptions: { maxParamLength: 2000 },
    rewriteUrl: ({ url = "/" }) => withoutPrivatePath(url),
    // A URL that cannot be decoded reaches no route, so its error is handled here.
    frameworkErrors: (error, request, reply: FastifyReply) =>
      wantsPage(request)
        ? reply.redirect(`${context.url}/not-found`, 303)
        : problemHandler(context)(error, request, reply),
  });
  app.setErrorHandler(problemHandler(context));
  app.setNotFoundHandler(() => {
    throw new Refusal("not_found", NO_ROUTE);
  });
  // Closing the tail answers waiting requests with "still pending". Otherwise the server would wait for them.
  app.addHook("preClose", async () => tail.close());

  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Decision Desk", version: "1" },
      components: {
        securitySchemes: { token: { type: "http", scheme: "bearer" } },
      },
      security: [{ token: [] }],
    },
    transform: describeRoute,
  });
  app.get("/openapi.json", { schema: { hide: true } }, async () =>
    app.swagger(),
  );
  healthRoutes(app, context);
  await app.register(async (scope) => {
    const api = apiScope(scope, context);
    callRoutes(api, context, tail);
    sessionRoutes(api, context, tail);
    deskRoutes(api, context);
    sourceRoutes(api, context, tail);
    oversightRoutes(api, context);
    recordRoutes(api, context);
  });
  await app.register(async (scope) => hookRoutes(scope, context));
  await app.register((scope) => webPages(scope, context, tail));
  return app;
}
