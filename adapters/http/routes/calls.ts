import { z } from "zod";
import { HTTP_CODES } from "../../../src/calls/http-codes.ts";
import { callRequest, outcomeReport } from "../../../src/calls/request.ts";
import type { AllowedCall } from "../../../src/holds/allowed-call.ts";
import { type Answer, answer } from "../../../src/holds/answer.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { Tail } from "../../../src/ledger/tail.ts";
import { identify } from "../../../src/operations/access/identify.ts";
import { asTyped } from "../../../src/operations/access/typed-secrets.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  cancelHold,
  reportOutcome,
} from "../../../src/operations/holds/close.ts";
import {
  listOwnHolds,
  readAllowedCall,
  readHold,
} from "../../../src/operations/holds/read.ts";
import { requestCall } from "../../../src/operations/holds/request.ts";
import { type Api, CALLS } from "../api.ts";
import { problem } from "../problems.ts";
import { holdJson, holdShape, passJson } from "../shapes.ts";
import { waitQuery, whilePending } from "../waiting.ts";

const HTTP_STATUS = {
  ...HTTP_CODES,
  used: 409,
  succeeded: 409,
  failed: 409,
} as const satisfies Record<Answer["status"], number>;

const params = z.object({ id: z.string() });
const querystring = waitQuery("Seconds to wait while the hold is pending.");

export function callRoutes(api: Api, context: Context, tail: Tail): void {
  const shownJson = (call: Hold | AllowedCall) =>
    "state" in call ? holdJson(call, context.url) : passJson(call);

  /** The call's own agent gets its plain scope, and the reason as it was typed. */
  async function ownJson(call: Hold | AllowedCall) {
    const json = shownJson(call);
    const reason = await asTyped(context, call.id, json.reason);
    return { ...json, scope: call.scope, reason };
  }

  api.post(
    CALLS,
    {
      schema: {
        summary: "Ask whether a call may run. Only a 200 means yes",
        description:
          "Send an Idempotency-Key header to get a lost 200 again: repeat the request with the same key.",
        querystring,
        body: callRequest,
        response: {
          200: answer.describe(
            "Allowed; or approved, and this request has used the approval.",
          ),
          202: answer.describe("Held. Nothing may run."),
          403: answer.describe("Blocked by the policy, or denied by a person."),
          409: answer.describe("The same call already ran on that approval."),
          410: answer.describe("The hold that was named or waited on is over."),
          default: problem,
        },
      },
    },
    async (request, reply) => {
      const actor = request.actor;
      const key = request.headers["idempotency-key"]?.toString() || undefined;
      const { body, query } = request;
      let result = await requestCall(context, actor, body, key);
      if (query.wait > 0) {
        const again = (id: string) =>
          requestCall(context, actor, { ...body, execution_id: id }, key);
        result = await whilePending(result, {
          context,
          tail,
          reply,
          seconds: query.wait,
          again,
        });
      }
      reply.code(HTTP_STATUS[result.status]);
      return result;
    },
  );

  api.get(
    CALLS,
    {
      schema: {
        summary: "List this agent's pending and approved holds",
        response: {
          200: z.object({ calls: z.array(holdShape) }),
          default: problem,
        },
      },
    },
    async (request) => {
      const holds = await listOwnHolds(context, request.actor);
      return { calls: await Promise.all(holds.map(ownJson)) };
    },
  );

  const response = { 200: holdShape, default: problem };

  api.get(
    "/v1/calls/:id",
    {
      schema: {
        summary: "Read a hold, without using it",
        params,
        querystring,
        response,
      },
    },
    async (request, reply) => {
      const passed = await readAllowedCall(
        context,
        request.actor,
        request.params.id,
      );
      const { kind } = await identify(context, request.actor);
      const jsonOf = kind === "agent" ? ownJson : shownJson;
      if (passed) return { ...(await jsonOf(passed.pass)), args: passed.args };
      const again = async (id: string) => {
        const { hold, args } = await readHold(context, request.actor, id);
        return { ...(await jsonOf(hold)), args };
      };
      const seconds = request.query.wait;
      return whilePending(await again(request.params.id), {
        context,
        tail,
        reply,
        seconds,
        again,
      });
    },
  );

  api.post(
    "/v1/calls/:id/cancel",
    { schema: { summary: "Withdraw a hold", params, response } },
    async (request) =>
      ownJson(await cancelHold(context, request.actor, request.params.id)),
  );

  api.post(
    "/v1/calls/:id/outcome",
    {
      schema: {
        summary: "Report how a call went whose yes had an execution_id",
        params,
        body: outcomeReport,
        response,
      },
    },
    async ({ actor, params, body }) =>
      ownJson(await reportOutcome(context, actor, params.id, body)),
  );
}
