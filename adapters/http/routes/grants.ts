import { z } from "zod";
import type { Context } from "../../../src/operations/context.ts";
import {
  listGrants,
  revokeGrant,
} from "../../../src/operations/oversight/grants.ts";
import type { Api } from "../api.ts";
import { grantJson, grantShape } from "../grant-shapes.ts";
import { problem } from "../problems.ts";

export function grantRoutes(api: Api, context: Context): void {
  api.get(
    "/v1/grants",
    {
      schema: {
        summary: "List the grants in force that the caller may revoke",
        response: {
          200: z.object({ grants: z.array(grantShape) }),
          default: problem,
        },
      },
    },
    async ({ actor }) => ({
      grants: (await listGrants(context, actor)).map(grantJson),
    }),
  );

  api.delete(
    "/v1/grants/:id",
    {
      schema: {
        summary: "Revoke a grant",
        params: z.object({ id: z.string() }),
        response: { 200: grantShape, default: problem },
      },
    },
    async ({ actor, params }) =>
      grantJson(await revokeGrant(context, actor, params.id)),
  );
}
