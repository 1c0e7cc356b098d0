import swagger from "@fastify/swagger";
import { type FastifyInstance, type FastifyReply, fastify } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { MAX_CALL_BYTES } from "../../src/input/strict-json.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { webPages } from "../web/index.ts";
import { withoutPrivatePath } from "../web/private-path.ts";
import { wantsPage } from "../web/routes/resume.ts";
import { apiScope } from "./api.ts";
import { problemHandler, sendProblem } from "./problems.ts";
import { accessRoutes } from "./routes/access.ts";
import { callRoutes } from "./routes/calls.ts";
import { deskRoutes } from "./routes/desk.ts";
import { grantRoutes } from "./routes/grants.ts";
import { healthRoutes } from "./routes/health.ts";
import { hookRoutes } from "./routes/hooks.ts";
import { limitRoutes } from "./routes/limits.ts";
import { manyRoutes } from "./routes/many.ts";
import { peopleRoutes } from "./routes/people.ts";
import { recordRoutes } from "./routes/record.ts";
import { sourceRoutes } from "./routes/sources.ts";

/** The API, not yet listening. */
export async function buildServer(
  context: Context,
  tail: Tail,
): Promise<FastifyInstance> {
  const app = fastify({
    bodyLimit: MAX_CALL_BYTES,
    requestTimeout: 2 * MINUTE,
    routerOptions: { maxParamLength: 2000 },
    rewriteUrl: ({ url = "/" }) => withoutPrivatePath(url),
    // An address that cannot be decoded reaches no route.
    frameworkErrors: (error, request, reply: FastifyReply) =>
      wantsPage(request)
        ? reply.redirect(`${context.url}/not-found`, 303)
        : problemHandler(context)(error, request, reply),
  });
  app.setErrorHandler(problemHandler(context));
  app.setNotFoundHandler((_request, reply) =>
    sendProblem(
      reply,
      404,
      "There is no such route. /openapi.json lists them.",
    ),
  );
  // Waiting requests are answered "still pending" first, or the server would wait for them.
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
    transform: jsonSchemaTransform,
  });
  app.get("/openapi.json", { schema: { hide: true } }, async () =>
    app.swagger(),
  );
  healthRoutes(app, context);
  await app.register(async (scope) => {
    const api = apiScope(scope, context);
    callRoutes(api, context, tail);
    accessRoutes(api, context);
    deskRoutes(api, context);
    manyRoutes(api, context);
    sourceRoutes(api, context, tail);
    grantRoutes(api, context);
    peopleRoutes(api, context);
    limitRoutes(api, context);
    recordRoutes(api, context);
  });
  await app.register(async (scope) =>
    hookRoutes(apiScope(scope, context), context),
  );
  await app.register((scope) => webPages(scope, context, tail));
  return app;
}
