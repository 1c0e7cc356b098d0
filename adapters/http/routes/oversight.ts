// The routes with which people oversee the desk: pauses, absences, grants, limits, digests and sign-in links.

import { z } from "zod";
import { limitStatus } from "../../../src/grants/limit-status.ts";
import { iso } from "../../../src/holds/answer.ts";
import {
  awayRequest,
  comeBack,
  goAway,
} from "../../../src/operations/access/away.ts";
import { signInLink } from "../../../src/operations/access/sign-in.ts";
import type { Context } from "../../../src/operations/context.ts";
import { sendDigestsNow } from "../../../src/operations/desk/digests.ts";
import {
  listGrants,
  revokeGrant,
} from "../../../src/operations/oversight/grants.ts";
import { readLimits } from "../../../src/operations/oversight/limits.ts";
import {
  pause,
  pauseRequest,
  resume,
  resumeRequest,
} from "../../../src/operations/oversight/pause.ts";
import type { Api } from "../api.ts";
import { grantJson, grantShape } from "../grant-shapes.ts";
import { pauseJson, pauseShape } from "../shapes.ts";

const pauseList = z.array(pauseShape);
const resumeShape = z.object({
  ended: pauseList,
  left: pauseList,
  warning: z.string().optional(),
});
const awayShape = z.object({
  person: z.string(),
  until: z.string().optional(),
  cover: z.string().optional(),
});
const linkShape = z.object({
  url: z.string(),
  person: z.string(),
  expires_at: z.string(),
});

export function oversightRoutes(api: Api, context: Context): void {
  api.post("/v1/pause", {
    schema: {
      summary: "Make calls need approval, or block them (managers)",
      body: pauseRequest,
      response: { 200: pauseShape },
    },
    handler: async ({ actor, body }) =>
      pauseJson(await pause(context, actor, body)),
  });

  api.post("/v1/resume", {
    schema: {
      summary: "End the pauses that match, or all of them (managers)",
      body: resumeRequest,
      response: { 200: resumeShape },
    },
    handler: async ({ actor, body }) => {
      const { ended, left, warning } = await resume(context, actor, body);
      return {
        ended: ended.map(pauseJson),
        left: left.map(pauseJson),
        warning,
      };
    },
  });

  api.post("/v1/away", {
    schema: {
      summary: "Mark the caller as away, so that their cover decides for them",
      body: awayRequest,
      response: { 200: awayShape },
    },
    async handler({ actor, body }) {
      const { until, ...rest } = await goAway(context, actor, body);
      return { ...rest, until: until ? iso(until) : undefined };
    },
  });

  api.post("/v1/back", {
    schema: {
      summary: "End the caller's absence",
      response: {
        200: z.object({ person: z.string(), was_away: z.boolean() }),
      },
    },
    async handler({ actor }) {
      const { person, wasAway } = await comeBack(context, actor);
      return { person, was_away: wasAway };
    },
  });

  api.get("/v1/grants", {
    schema: {
      summary: "List the grants in force that the caller may revoke",
      response: { 200: z.object({ grants: z.array(grantShape) }) },
    },
    handler: async ({ actor }) => ({
      grants: (await listGrants(context, actor)).map(grantJson),
    }),
  });

  api.delete("/v1/grants/:id", {
    schema: {
      summary: "Revoke a grant",
      params: z.object({ id: z.string() }),
      response: { 200: grantShape },
    },
    handler: async ({ actor, params }) =>
      grantJson(await revokeGrant(context, actor, params.id)),
  });

  api.get("/v1/limits", {
    schema: {
      summary: "Each limit of the policy, and what is spent of it (managers)",
      response: { 200: z.object({ limits: z.array(limitStatus) }) },
    },
    handler: async ({ actor }) => ({
      limits: await readLimits(context, actor),
    }),
  });

  api.post("/v1/digests", {
    schema: {
      summary: "Send the caller's digest now, or everyone's for a manager",
      response: { 200: z.object({ sent_to: z.array(z.string()) }) },
    },
    handler: async ({ actor }) => ({
      sent_to: await sendDigestsNow(context, actor),
    }),
  });

  api.post("/v1/sign-in-links", {
    schema: {
      summary: "Make a single-use link to the web page",
      response: { 200: linkShape },
    },
    handler: async ({ actor }) => {
      const { url, person, expiresAt } = await signInLink(context, actor);
      return { url, person, expires_at: iso(expiresAt) };
    },
  });
}
