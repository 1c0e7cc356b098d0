// The routes by which `desk hook` keeps the desk and a coding agent's session in step.

import { z } from "zod";
import { dialogText } from "../../../src/cards/hold/dialog.ts";
import { DIALOG_STEPS } from "../../../src/holds/dialog.ts";
import type { Tail } from "../../../src/ledger/tail.ts";
import { asAgent } from "../../../src/operations/access/identify.ts";
import type { Context } from "../../../src/operations/context.ts";
import { reportDialog } from "../../../src/operations/holds/dialog.ts";
import { viewHold } from "../../../src/operations/holds/read.ts";
import { createPass } from "../../../src/operations/sessions/pass.ts";
import { reportSession } from "../../../src/operations/sessions/report.ts";
import { isAway } from "../../../src/operations/sessions/store.ts";
import { sessionReport } from "../../../src/sessions/session.ts";
import type { Api } from "../api.ts";
import { untilNews, waitQuery } from "../waiting.ts";

const description = "It may change in any version.";

export function sessionRoutes(api: Api, context: Context, tail: Tail): void {
  api.post("/v1/calls/:id/dialog", {
    schema: {
      summary: "For `desk hook`: what happened in the agent's own dialog",
      description: `${description} It never releases a call.`,
      params: z.object({ id: z.string() }),
      body: z.strictObject({ step: z.enum(DIALOG_STEPS) }),
    },
    handler: async ({ actor, params, body }) => {
      const result = await reportDialog(context, actor, params.id, body.step);
      const { hold } = result;
      const view = body.step === "open" && (await viewHold(context, hold.id));
      return {
        text: view ? dialogText(view, context.now()) : undefined,
        is_open: hold.dialog === "open" && hold.state.status === "pending",
        needs_others: result.needsOthers,
        approvers: result.approvers,
        quorum: hold.ruling.terms.quorum,
        is_away: result.isAway,
      };
    },
  });

  api.post("/v1/sessions", {
    schema: {
      summary: "For `desk hook`: report a session, and get what it has missed",
      description,
      querystring: waitQuery("Seconds to wait for news, if it listens."),
      body: sessionReport,
    },
    handler: async ({ actor, body, query }, reply) => {
      const wait = { context, tail, reply, seconds: query.wait };
      const { news, isListening } = await untilNews(wait, () =>
        reportSession(context, actor, body),
      );
      return { news, is_listening: isListening };
    },
  });

  api.get("/v1/sessions/presence", {
    schema: {
      summary: "For `desk hook`: whether this agent's person is away",
      description,
    },
    handler: async ({ actor }) => {
      const agent = await asAgent(context, actor);
      return {
        is_away: await isAway(context.ledger, context.now(), agent.for),
      };
    },
  });

  api.post("/v1/sessions/pass", {
    schema: {
      summary: "For `desk hook`: let one command add findings as this agent",
      description,
      body: sessionReport.pick({ id: true }),
    },
    handler: async ({ actor, body }) => ({
      pass: await createPass(context, actor, body.id),
    }),
  });
}
