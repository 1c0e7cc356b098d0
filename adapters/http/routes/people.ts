import { z } from "zod";
import { iso } from "../../../src/holds/answer.ts";
import { signInLink } from "../../../src/operations/access/sign-in.ts";
import type { Context } from "../../../src/operations/context.ts";
import { sendDigestsNow } from "../../../src/operations/desk/digests.ts";
import {
  pause,
  pauseRequest,
  resume,
  resumeRequest,
} from "../../../src/operations/oversight/pause.ts";
import type { Api } from "../api.ts";
import { problem } from "../problems.ts";
import { pauseJson, pauseShape } from "../shapes.ts";

export function peopleRoutes(api: Api, context: Context): void {
  api.post(
    "/v1/pause",
    {
      schema: {
        summary: "Turn allows into asks, or everything into a block (managers)",
        body: pauseRequest,
        response: { 200: pauseShape, default: problem },
      },
    },
    async (request) =>
      pauseJson(await pause(context, request.actor, request.body)),
  );

  const pauses = z.array(pauseShape);
  api.post(
    "/v1/resume",
    {
      schema: {
        summary: "End the pauses that fit, or all of them (managers)",
        body: resumeRequest,
        response: {
          200: z.object({
            ended: pauses,
            left: pauses,
            warning: z.string().optional(),
          }),
          default: problem,
        },
      },
    },
    async (request) => {
      const { ended, left, warning } = await resume(
        context,
        request.actor,
        request.body,
      );
      return {
        ended: ended.map(pauseJson),
        left: left.map(pauseJson),
        warning,
      };
    },
  );

  api.post(
    "/v1/digests",
    {
      schema: {
        summary:
          "Send digests now: everyone's for a manager, else the caller's",
        response: {
          200: z.object({ sent_to: z.array(z.string()) }),
          default: problem,
        },
      },
    },
    async (request) => ({
      sent_to: await sendDigestsNow(context, request.actor),
    }),
  );

  api.post(
    "/v1/sign-in-links",
    {
      schema: {
        summary: "Make a one-use link to the web page",
        response: {
          200: z.object({
            url: z.string(),
            person: z.string(),
            expires_at: z.string(),
          }),
          default: problem,
        },
      },
    },
    async (request) => {
      const { url, person, expiresAt } = await signInLink(
        context,
        request.actor,
      );
      return { url, person, expires_at: iso(expiresAt) };
    },
  );
}
