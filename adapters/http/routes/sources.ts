// The routes with which a source reports findings and reads people's answers to them.

import type { FastifyReply } from "fastify";
import { z } from "zod";
import type { Finding } from "../../../src/findings/finding.ts";
import { isQuestion } from "../../../src/findings/question.ts";
import {
  additionInput,
  MAX_RUN_BYTES,
  runInput,
  severityWarning,
} from "../../../src/findings/report.ts";
import { plainName } from "../../../src/input/fields.ts";
import type { Tail } from "../../../src/ledger/tail.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  takeAnswers,
  withdrawFinding,
  withNotesAsTyped,
} from "../../../src/operations/findings/collect.ts";
import {
  addFinding,
  reportRun,
} from "../../../src/operations/findings/report.ts";
import {
  listOwnSources,
  readReported,
  readSource,
} from "../../../src/operations/findings/sources.ts";
import { answerAtTerminal } from "../../../src/operations/findings/terminal.ts";
import { awaitFinding } from "../../../src/operations/sessions/pass.ts";
import type { Api } from "../api.ts";
import { type FindingJson, findingJson, findingShape } from "../shapes.ts";
import { untilAnswered, waitQuery } from "../waiting.ts";

const url = "/v1/sources/:source/findings";
const params = z.object({ source: plainName });
const findingParams = params.extend({ id: z.string() });
const response = { 200: findingShape };
/** For the routes that `desk add` and `desk ask` use. */
const config = { takesPass: true } as const;

const answersQuery = waitQuery(
  "Seconds to wait for the next answer. If the source has questions, only their answers count.",
).extend({
  peek: z
    .enum(["true", "false"])
    .optional()
    .describe(
      "Do not make the answers final, so that each can still be undone.",
    ),
});
const answersShape = z.object({
  source: z.string(),
  findings: z.array(findingShape),
});

const sourcesShape = z.object({
  sources: z.array(z.string()),
  own: z.string().describe("The source that `desk add` uses."),
  questions: z.string().describe("The source that `desk ask` uses."),
});

const runReceipt = z.object({
  source: z.string(),
  count: z.number(),
  changes: z.number().describe("How many findings came, went or changed."),
  latest: z
    .boolean()
    .describe(
      "False if a later run was already reported, which stays in force.",
    ),
  warning: z.string().optional().describe("Severities that are not known."),
});

export function sourceRoutes(api: Api, context: Context, tail: Tail): void {
  /** Sending an answer makes it final, unless the caller only peeks or has hung up. */
  async function toSend(
    { request: { actor }, raw }: FastifyReply,
    source: string,
    found: Finding[],
    isPeek = false,
  ) {
    const isFinal = !isPeek && !raw.destroyed;
    const sent = isFinal
      ? await takeAnswers(context, actor, source, found)
      : found;
    const shown = await withNotesAsTyped(context, actor, source, sent);
    return shown.map((one) => findingJson(one, context.now()));
  }

  async function oneToSend(reply: FastifyReply, finding: Finding) {
    const [sent] = await toSend(reply, finding.source, [finding]);
    return sent as FindingJson;
  }

  api.put(url, {
    bodyLimit: MAX_RUN_BYTES,
    schema: {
      summary: "Report a whole run, which replaces the source's findings",
      params,
      body: runInput,
      response: { 200: runReceipt },
    },
    handler: async ({ actor, params: { source }, body }) => {
      const run = await reportRun(context, actor, source, body);
      return {
        source,
        count: run.ids.length,
        changes: run.changes,
        latest: run.isLatest,
        warning: severityWarning(body.findings),
      };
    },
  });

  api.post(url, {
    config,
    schema: {
      summary: "Add one finding to the latest run",
      params,
      body: additionInput,
      response,
    },
    handler: async ({ actor, session, params: { source }, body }, reply) => {
      const finding = await addFinding(context, actor, source, body);
      if (session) await awaitFinding(context, actor, session, finding.id);
      return {
        ...(await oneToSend(reply, finding)),
        warning: severityWarning([body]),
      };
    },
  });

  api.get(url, {
    schema: {
      summary: "Read what people answered",
      params,
      querystring: answersQuery,
      response: { 200: answersShape },
    },
    handler: async ({ actor, params: { source }, query }, reply) => {
      const seconds = query.wait;
      const read = () => readSource(context, actor, source);
      if (seconds > 0) {
        const all = await read();
        const questions = all.filter(({ report }) => isQuestion(report));
        const awaited = questions.length > 0 ? questions : all;
        await untilAnswered(awaited, { context, tail, reply, seconds });
      }
      const isPeek = query.peek === "true";
      const findings = await toSend(reply, source, await read(), isPeek);
      return { source, findings };
    },
  });

  api.get(`${url}/:id`, {
    config,
    schema: {
      summary: "Read the answer to one finding",
      params: findingParams,
      querystring: waitQuery("Seconds to wait while it is on the desk."),
      response,
    },
    handler: async ({ actor, params: { source, id }, query }, reply) => {
      const seconds = query.wait;
      const read = () => readReported(context, actor, source, id);
      if (seconds > 0)
        await untilAnswered([await read()], { context, tail, reply, seconds });
      return oneToSend(reply, await read());
    },
  });

  api.post(`${url}/:id/withdraw`, {
    schema: {
      summary: "Take one finding or question off its source's list",
      params: findingParams,
      response,
    },
    handler: async ({ actor, params: { source, id } }, reply) =>
      oneToSend(reply, await withdrawFinding(context, actor, source, id)),
  });

  api.post(`${url}/:id/dialog`, {
    schema: {
      summary: "For `desk hook`: what was answered in the agent's own dialog",
      params: findingParams,
      body: z.strictObject({ answer: z.string().min(1).max(20_000) }),
    },
    handler: async ({ actor, params, body }) => ({
      replaced: await answerAtTerminal(context, actor, params, body.answer),
    }),
  });

  api.get("/v1/sources", {
    config,
    schema: {
      summary: "List the caller's sources",
      response: { 200: sourcesShape },
    },
    handler: ({ actor }) => listOwnSources(context, actor),
  });
}
