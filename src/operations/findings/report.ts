import { keyedHash } from "../../calls/fingerprint.ts";
import { maskText } from "../../calls/masking.ts";
import {
  type Finding,
  findingId,
  type Sighting,
} from "../../findings/finding.ts";
import {
  type AdditionInput,
  type FindingInput,
  MAX_FINDINGS,
  type RunInput,
  reportOf,
} from "../../findings/report.ts";
import { sight } from "../../findings/run.ts";
import { findings, findingsOf } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { holdsMask } from "../../secrets/mask.ts";
import type { Actor } from "../../team/actor.ts";
import type { Team } from "../../team/team.ts";
import type { Caller } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { alert } from "../notices.ts";
import { clearFaultIn } from "./faults.ts";
import { lastRuns } from "./last-runs.ts";
import { findingsWithKeys, placeFinding, placeQuestion } from "./questions.ts";
import { claim } from "./sources.ts";

export const silenceKey = (source: string) => `silent:${source}`;

function sightingsOf(
  team: Team,
  caller: Caller,
  source: string,
  inputs: FindingInput[],
): Sighting[] {
  const own = caller.kind === "agent" ? caller.for : caller.name;
  const defaultFor = own ? ["managers", own] : ["managers"];
  const places = new Map<string, number>();
  return inputs.map((input, index) => {
    const key = input.key ?? input.title;
    const place = `findings[${index}] (${JSON.stringify(maskText(key).slice(0, 80))})`;
    if (places.has(key)) {
      throw new Refusal(
        "invalid",
        `${place} has the same key as findings[${places.get(key)}]. Give each its own key.`,
      );
    }
    places.set(key, index);
    const stranger = input.for?.find(
      (name) =>
        name !== "managers" && !team.people.has(name) && !team.groups.has(name),
    );
    if (stranger) {
      throw new Refusal(
        "invalid",
        `${place} is for ${JSON.stringify(stranger)}, who is not in the team file. Name a person or a group.`,
      );
    }
    const report = reportOf(input, defaultFor);
    return { id: findingId(source, key), source, key: maskText(key), report };
  });
}

/** The plain hash of a key would give away a weak secret in it. A finding that is stored under that id keeps it. */
async function withKeyedIds({ ledger }: Context, sightings: Sighting[]) {
  const masked = sightings.filter(({ key }) => holdsMask(key));
  if (masked.length === 0) return sightings;
  const stored = await ledger.getMany(
    findings,
    masked.map(({ id }) => id),
  );
  const taken = new Set(stored.map(({ id }) => id));
  return sightings.map((one) =>
    holdsMask(one.key) && !taken.has(one.id)
      ? { ...one, id: findingId(one.source, keyedHash(one.id)) }
      : one,
  );
}

/** A whole run replaces the source's findings; an addition joins them. */
function report(
  context: Context,
  actor: Actor,
  source: string,
  run: RunInput,
  { isFullRun, isPosted }: { isFullRun?: boolean; isPosted?: boolean },
) {
  return context.ledger.transact(async (tx) => {
    const caller = await claim(context, tx, actor, source);
    const stated = await withKeyedIds(
      context,
      sightingsOf(context.config.team, caller, source, run.findings),
    );
    const last = await tx.get(lastRuns, source);
    const now = context.now();
    const seenAt = Math.min(run.ran_at ?? now, now);
    const isLatest = run.ran_at === undefined || seenAt >= (last?.ranAt ?? 0);

    const [asked, input] = [stated[0], run.findings[0]];
    let sightings: Sighting[];
    let known: Finding[];
    if (isPosted && asked && input) {
      asked.report.posted = input.for?.length ? "people" : "channel";
      const placed = await placeQuestion(
        context,
        tx,
        asked,
        Boolean(input.key),
      );
      sightings = [placed];
      known = await context.ledger.getMany(findings, [placed.id]);
    } else {
      const earlier = await findingsWithKeys(context, source, stated);
      sightings = stated.map((one) =>
        placeFinding(tx, one, earlier.get(one.id), { isLatest, now }),
      );
      known = stated.flatMap(({ id }) => earlier.get(id) ?? []);
    }
    const ids = sightings.map(({ id }) => id);
    const byId = new Map(known.map((finding) => [finding.id, finding]));
    const { events, alerts } = sight(
      sightings,
      byId,
      { seenAt, isLatest, isAddition: !isFullRun },
      now,
    );
    if (isFullRun && isLatest) {
      // A posted question that the run rewords has left already.
      const kept = new Set([...ids, ...byId.keys()]);
      for (const id of await context.ledger.ids(findingsOf(source))) {
        if (!kept.has(id))
          events.push({ type: "finding.left", at: now, finding: id });
      }
    }
    if (!isFullRun && !known[0]?.present) {
      const refusal = `${source} is at its limit of ${MAX_FINDINGS} findings. Report a whole run to clear old ones.`;
      tx.requireCapacity(
        findingsOf(source),
        -Infinity,
        MAX_FINDINGS,
        () => new Refusal("too_many", refusal),
      );
    }
    for (const event of events) tx.emit(event);
    alert(
      context,
      tx,
      alerts.filter(({ report }) => !report.posted),
    );
    if (isLatest) await clearFaultIn(context, tx, silenceKey(source));
    tx.put(lastRuns, source, {
      ranAt: Math.max(seenAt, last?.ranAt ?? 0),
      reports: (last?.reports ?? 0) + 1,
    });
    return { ids, changes: events.length, isLatest };
  });
}

/** Takes a run whole or not at all. */
export function reportRun(
  context: Context,
  actor: Actor,
  source: string,
  run: RunInput,
) {
  return report(context, actor, source, run, { isFullRun: true });
}

export async function addFinding(
  context: Context,
  actor: Actor,
  source: string,
  { at_once, ...input }: AdditionInput,
): Promise<Finding> {
  const isPosted = at_once ?? Boolean(input.options?.length);
  const run = { findings: [input], ran_at: undefined };
  const { ids } = await report(context, actor, source, run, { isPosted });
  const [finding] = await context.ledger.getMany(findings, ids);
  return finding as Finding;
}
