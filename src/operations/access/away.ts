// A person says that they are away, or back. Nobody can say so for someone else, because an absence
// lets the person's cover decide in their place.

import { z } from "zod";
import { optional, readFields } from "../../input/fields.ts";
import { type Actor, proofOf } from "../../team/actor.ts";
import { type Absence, isOver } from "../../team/away.ts";
import { readUntil } from "../../time/dates.ts";
import type { Context } from "../context.ts";
import { attempt } from "./attempts.ts";
import { asPerson } from "./identify.ts";
import { readAbsences } from "./in-force.ts";

export const awayRequest = z.strictObject({
  until: optional(z.string().trim().max(100)).describe(
    "The day of their return, such as monday or 2027-01-15, or a span such as 3d.",
  ),
});

export function goAway(
  context: Context,
  actor: Actor,
  given: z.input<typeof awayRequest>,
): Promise<Absence & { cover?: string }> {
  const request = readFields(awayRequest, given, "The request");
  const day = request.until?.replace(/^(until|till)\s+/i, "");
  return attempt(context, actor, { action: "away" }, () =>
    context.ledger.transact(async (tx) => {
      const { person, at } = await asPerson(context, actor, tx);
      const { timezone = "UTC", cover } =
        context.config.team.people.get(person) ?? {};
      const until = day ? readUntil(day, timezone, at) : undefined;
      const by = proofOf(actor);
      tx.emit({ type: "person.away", at, by, person, until, cover });
      return { person, until, cover };
    }),
  );
}

export function comeBack(context: Context, actor: Actor) {
  return attempt(context, actor, { action: "back" }, () =>
    context.ledger.transact(async (tx) => {
      const { person, at } = await asPerson(context, actor, tx);
      const wasAway = (await readAbsences(tx)).some(
        (absence) => absence.person === person && !isOver(absence, at),
      );
      if (wasAway)
        tx.emit({ type: "person.back", at, by: proofOf(actor), person });
      return { person, wasAway };
    }),
  );
}

/** Also ends the absence of someone who has left the team, so that a later person of that name does not inherit it. */
export function endAbsences(context: Context): Promise<void> {
  return context.ledger.transactInBackground(async (tx) => {
    for (const absence of await readAbsences(tx)) {
      const { person } = absence;
      const at = context.now();
      if (isOver(absence, at) || !context.config.team.people.has(person))
        tx.emit({ type: "person.back", at, person });
    }
  });
}
