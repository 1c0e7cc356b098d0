import { z } from "zod";
import { limitStatus } from "../../../src/grants/limit-status.ts";
import type { Context } from "../../../src/operations/context.ts";
import { readLimits } from "../../../src/operations/oversight/limits.ts";
import type { Api } from "../api.ts";
import { problem } from "../problems.ts";

export function limitRoutes(api: Api, context: Context): void {
  api.get(
    "/v1/limits",
    {
      schema: {
        summary: "Each limit of the policy, and what is spent of it (managers)",
        response: {
          200: z.object({ limits: z.array(limitStatus) }),
          default: problem,
        },
      },
    },
    async (request) => ({ limits: await readLimits(context, request.actor) }),
  );
}
