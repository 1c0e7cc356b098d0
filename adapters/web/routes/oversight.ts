// Grants and pauses. Their forms are on several pages, and each returns to the one that it was on.
import { z } from "zod";
import type { Context } from "../../../src/operations/context.ts";
import {
  type ActivityLog,
  withActive,
} from "../../../src/operations/oversight/activity.ts";
import {
  listGrants,
  revokeGrant,
} from "../../../src/operations/oversight/grants.ts";
import { pause, resume } from "../../../src/operations/oversight/pause.ts";
import { page } from "../pages/frame.ts";
import { grantsPage } from "../pages/grants.ts";
import { refusedPauseForm } from "../pages/pause.ts";
import { withQuery } from "../paths.ts";
import type { SignedIn } from "../site.ts";
import { optionalText, type Router } from "./router.ts";

const pauseForm = z.object({
  agent: optionalText.transform((name) => name?.toLowerCase()),
  connector: optionalText,
  for: optionalText,
  block: z.coerce.boolean().optional(),
  unseen: z.coerce.boolean().optional(),
});

const returnPath = ({ here }: SignedIn) => withQuery(here, { pressed: 1 });

export function oversightRoutes(
  router: Router,
  context: Context,
  activity: ActivityLog,
): void {
  router.page("/grants", async (visit) =>
    grantsPage(visit, await listGrants(context, visit.actor)),
  );

  router.form("/grants/:id/revoke", {
    fields: z.unknown(),
    async submit(visit, _fields, { params }) {
      await revokeGrant(context, visit.actor, params.id);
      return returnPath(visit);
    },
    redraw: async (visit, _fields, _request, refusal) =>
      grantsPage(visit, await listGrants(context, visit.actor), refusal),
  });

  router.form("/pause", {
    fields: pauseForm,
    async submit(visit, fields) {
      await pause(context, visit.actor, fields, { isPress: true });
      return returnPath(visit);
    },
    async redraw(visit, fields, _request, refusal) {
      const active = await activity.read(visit.actor);
      const agents = withActive(visit.viewer.agents, active);
      const form = refusedPauseForm(visit, agents, fields, refusal);
      return page({ ...visit, address: visit.here }, "Pause agents", form);
    },
  });

  router.form("/resume", {
    fields: z.object({ pause: z.string().min(1) }),
    async submit(visit, fields) {
      await resume(context, visit.actor, { id: fields.pause });
      return returnPath(visit);
    },
  });
}
