// The routes that an agent uses. `POST /v1/calls` is where a call starts its way through the desk.

import { z } from "zod";
import { HTTP_CODES } from "../../../src/calls/http-codes.ts";
import { callRequest, outcomeReport } from "../../../src/calls/request.ts";
import { planRequest } from "../../../src/calls/workspace.ts";
import type { AllowedCall } from "../../../src/holds/allowed-call.ts";
import { type Answer, answer, reasonText } from "../../../src/holds/answer.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { Tail } from "../../../src/ledger/tail.ts";
import { identify } from "../../../src/operations/access/identify.ts";
import { whyConnectorBarred } from "../../../src/operations/access/in-force.ts";
import { unmaskTyped } from "../../../src/operations/access/typed-secrets.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  cancelHold,
  reportOutcome,
} from "../../../src/operations/holds/close.ts";
import { noteProxy } from "../../../src/operations/holds/dialog.ts";
import { planCommand } from "../../../src/operations/holds/plan.ts";
import { listOwnHolds, readCall } from "../../../src/operations/holds/read.ts";
import { requestCall } from "../../../src/operations/holds/request.ts";
import { revokeOwnToken } from "../../../src/operations/oversight/revoke-own.ts";
import { type Api, CALLS } from "../api.ts";
import { callJson, holdShape } from "../shapes.ts";
import { waitQuery, whilePending } from "../waiting.ts";

const STATUS_OF_ANSWER = {
  ...HTTP_CODES,
  used: 409,
  succeeded: 409,
  failed: 409,
} as const satisfies Record<Answer["status"], number>;

const params = z.object({ id: z.string() });
const querystring = waitQuery("Seconds to wait while the hold is pending.");
const response = { 200: holdShape };

export function callRoutes(api: Api, context: Context, tail: Tail): void {
  /** Only the call's own agent is given the plain scope, and the reason with no secret masked. */
  async function jsonForAgent(call: Hold | AllowedCall) {
    const json = callJson(call, context.url);
    const reason = await unmaskTyped(context, call.id, json.reason);
    return { ...json, scope: call.scope, reason };
  }

  api.post(CALLS, {
    schema: {
      summary: "Ask whether a call may run. Only a 200 means yes",
      description:
        "To recover a 200 that was lost, repeat the request with the same Idempotency-Key header.",
      querystring,
      body: callRequest,
      response: {
        200: answer.describe("Allowed, or approved and now used. Run it."),
        202: answer.describe("Held. Nothing may run."),
        403: answer.describe("Blocked by the policy, or denied by a person."),
        409: answer.describe("The same call already ran on that approval."),
        410: answer.describe("The hold that was named or waited on is over."),
      },
    },
    handler: async ({ actor, headers, body, query }, reply) => {
      const key = headers["idempotency-key"]?.toString() || undefined;
      const first = await requestCall(context, actor, body, key);
      if (body.takes_over && first.status === "pending_approval")
        await noteProxy(context, actor, body.connector);
      const wait = { context, tail, reply, seconds: query.wait };
      const last = await whilePending(first, wait, (id) =>
        requestCall(context, actor, { ...body, execution_id: id }, key),
      );
      reply.code(STATUS_OF_ANSWER[last.status]);
      return last;
    },
  });

  api.post("/v1/plans", {
    schema: {
      summary: "For `desk hook`: how to checkpoint and confine a shell command",
      description:
        "It decides nothing, and its answer may change in any version.",
      body: planRequest,
    },
    handler: ({ actor, body }) => planCommand(context, actor, body),
  });

  api.get(CALLS, {
    schema: {
      summary: "List this agent's pending and approved holds",
      response: { 200: z.object({ calls: z.array(holdShape) }) },
    },
    handler: async ({ actor }) => {
      const holds = await listOwnHolds(context, actor);
      return { calls: await Promise.all(holds.map(jsonForAgent)) };
    },
  });

  api.get("/v1/calls/:id", {
    schema: {
      summary: "Read a hold, without using it",
      params,
      querystring,
      response,
    },
    handler: async ({ actor, params, query }, reply) => {
      const { kind } = await identify(context, actor);
      async function read(id: string) {
        const { call, args } = await readCall(context, actor, id);
        if (kind === "agent") return { ...(await jsonForAgent(call)), args };
        return { ...callJson(call, context.url), args };
      }
      const wait = { context, tail, reply, seconds: query.wait };
      return whilePending(await read(params.id), wait, read);
    },
  });

  api.post("/v1/calls/:id/cancel", {
    schema: { summary: "Withdraw a hold", params, response },
    handler: async ({ actor, params }) =>
      jsonForAgent(await cancelHold(context, actor, params.id)),
  });

  api.post("/v1/calls/:id/outcome", {
    schema: {
      summary: "Report how a call went, if its yes had an execution_id",
      params,
      body: outcomeReport,
      response,
    },
    handler: async ({ actor, params, body }) =>
      jsonForAgent(await reportOutcome(context, actor, params.id, body)),
  });

  api.get("/v1/access", {
    schema: {
      summary: "Ask whether this agent is barred from a whole connector",
      querystring: callRequest.pick({ connector: true, account: true }),
      response: {
        200: z.object({
          barred: z.boolean().describe("False does not allow any call."),
          reason: z.string().optional(),
        }),
      },
    },
    handler: async ({ actor, query }) => {
      const why = await whyConnectorBarred(context, actor, query);
      await noteProxy(context, actor, query.connector);
      return { barred: why !== undefined, reason: why && reasonText(why) };
    },
  });

  const withdrawn = z
    .number()
    .describe(
      "How many holds were cancelled, as no other token could use them.",
    );
  api.post("/v1/token/revoke", {
    schema: {
      summary: "Revoke this agent token",
      response: { 200: z.object({ withdrawn }) },
    },
    handler: ({ actor }) => revokeOwnToken(context, actor),
  });
}
