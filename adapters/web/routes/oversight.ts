// Activity, grants, pauses and absences. The forms are on several pages, and each returns to the one that it was on.
import { z } from "zod";
import { revokedReply } from "../../../src/cards/grants.ts";
import { comeBack, goAway } from "../../../src/operations/access/away.ts";
import type { Context } from "../../../src/operations/context.ts";
import {
  ActivityLog,
  withActive,
} from "../../../src/operations/oversight/activity.ts";
import {
  listGrants,
  revokeGrant,
} from "../../../src/operations/oversight/grants.ts";
import { pause, resume } from "../../../src/operations/oversight/pause.ts";
import type { Html } from "../html.ts";
import { activityPage } from "../pages/activity.ts";
import { refusedAwayForm } from "../pages/away.ts";
import { page } from "../pages/frame.ts";
import { grantsPage } from "../pages/grants.ts";
import { refusedPauseForm } from "../pages/pause.ts";
import { withQuery } from "../paths.ts";
import type { SignedIn } from "../site.ts";
import { confirmed, type Router } from "./router.ts";

/** Browsers send a field that was left empty as "", which this reads as undefined. */
const optionalText = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();
const agentName = optionalText.transform((name) => name?.toLowerCase());

/** A mistyped address shows every call rather than an error. */
const activityFilter = z.object({
  agent: agentName.catch(undefined),
  verdict: z.enum(["allow", "ask", "block"]).optional().catch(undefined),
});

const pauseForm = z.object({
  agent: agentName,
  connector: optionalText,
  for: optionalText,
  block: z.coerce.boolean().optional(),
  unseen: z.coerce.boolean().optional(),
});

const returnPath = ({ here }: SignedIn) => withQuery(here, { pressed: 1 });

export function oversightRoutes(router: Router, context: Context): void {
  const activity = new ActivityLog(context);

  router.page("/activity", async (visit) => {
    const filter = activityFilter.parse(visit.query);
    return activityPage(
      visit,
      await activity.read(visit.actor, filter),
      filter,
    );
  });

  const drawGrants = async (visit: SignedIn, refusal?: Html) =>
    grantsPage(visit, await listGrants(context, visit.actor), refusal);

  router.page("/grants", drawGrants);

  router.form("/grants/:id/revoke", {
    fields: z.unknown(),
    async submit(visit) {
      const grant = await revokeGrant(context, visit.actor, visit.id);
      return confirmed(visit, visit.here, revokedReply(grant));
    },
    redraw: drawGrants,
  });

  router.form("/pause", {
    fields: pauseForm,
    async submit(visit, fields) {
      await pause(context, visit.actor, fields, { isPress: true });
      return returnPath(visit);
    },
    async redraw(visit, refusal, fields) {
      const active = await activity.read(visit.actor);
      const agents = withActive(visit.viewer.agents, active);
      const form = refusedPauseForm(visit, agents, fields, refusal);
      return page({ ...visit, address: visit.here }, "Pause agents", form);
    },
  });

  router.form("/away", {
    fields: z.object({ until: optionalText }),
    async submit(visit, fields) {
      await goAway(context, visit.actor, fields);
      return returnPath(visit);
    },
    async redraw(visit, refusal, { until }) {
      const form = refusedAwayForm(visit, until, refusal);
      return page({ ...visit, address: visit.here }, "Away", form);
    },
  });

  router.form("/back", {
    fields: z.unknown(),
    async submit(visit) {
      await comeBack(context, visit.actor);
      return returnPath(visit);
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
