import { z } from "zod";
import { callRequest } from "../../../src/calls/request.ts";
import { reasonText } from "../../../src/holds/answer.ts";
import { whyConnectorBarred } from "../../../src/operations/access/in-force.ts";
import type { Context } from "../../../src/operations/context.ts";
import { revokeOwnToken } from "../../../src/operations/oversight/revoke-own.ts";
import type { Api } from "../api.ts";
import { problem } from "../problems.ts";

export function accessRoutes(api: Api, context: Context): void {
  api.get(
    "/v1/access",
    {
      schema: {
        summary: "Ask whether this agent is barred from a whole connector",
        querystring: callRequest.pick({ connector: true, account: true }),
        response: {
          200: z.object({
            barred: z.boolean().describe("False is no yes to any call."),
            reason: z.string().optional(),
          }),
          default: problem,
        },
      },
    },
    async (request) => {
      const bar = await whyConnectorBarred(
        context,
        request.actor,
        request.query,
      );
      return { barred: bar !== undefined, reason: bar && reasonText(bar) };
    },
  );

  api.post(
    "/v1/token/revoke",
    {
      schema: {
        summary: "Revoke this agent token",
        response: {
          200: z.object({
            withdrawn: z
              .number()
              .describe("Its holds that no other token could collect."),
          }),
          default: problem,
        },
      },
    },
    (request) => revokeOwnToken(context, request.actor),
  );
}
