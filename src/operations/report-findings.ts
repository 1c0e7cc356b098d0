import { maskText } from "../calls/masking.ts";
import {
  type Finding,
  findingId,
  OWN_SOURCE,
  type Sighting,
} from "../desk/finding.ts";
import {
  type FindingInput,
  MAX_FINDINGS,
  type RunInput,
  reportOf,
} from "../desk/report.ts";
import { sight } from "../desk/run.ts";
import { notes } from "../ledger/table.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { findings, findingsOf, sources } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import { isManager } from "../team/authority.ts";
import type { Team } from "../team/team.ts";
import type { Desk } from "./desk.ts";
import { clearIn } from "./faults.ts";
import { type Caller, identify } from "./identify.ts";
import { alert } from "./notices.ts";

/**
 * When each source last ran. It is a note, so that an unchanged run adds nothing to the ledger.
 * Every report changes it, which makes it the guard for the source's findings as a whole.
 */
export const lastRuns = notes<{ ranAt: number; reports: number }>("runs");

export const silenceKey = (source: string) => `silent:${source}`;

const ownerOf = ({ kind, name }: Caller) => `${kind}:${name}`;

async function claim(
  desk: Desk,
  tx: Transaction,
  actor: Actor,
  source: string,
) {
  const caller = await identify(desk, actor, tx);
  const owner = await tx.get(sources, source);
  if (source === OWN_SOURCE || (owner && owner !== ownerOf(caller))) {
    throw new Refusal(
      "forbidden",
      `The source ${source} belongs to someone else. Report under another name.`,
    );
  }
  if (!owner) {
    const at = desk.now();
    tx.emit({ type: "source.claimed", at, source, owner: ownerOf(caller) });
  }
  return caller;
}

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

/** A whole run replaces the source's findings; an addition joins them. */
function report(
  desk: Desk,
  actor: Actor,
  source: string,
  run: RunInput,
  isWhole: boolean,
) {
  return desk.ledger.transact(async (tx) => {
    const caller = await claim(desk, tx, actor, source);
    const sightings = sightingsOf(
      desk.config.team,
      caller,
      source,
      run.findings,
    );
    const ids = sightings.map(({ id }) => id);
    const last = await tx.get(lastRuns, source);
    const known = await desk.ledger.getMany(findings, ids);

    const now = desk.now();
    const seenAt = Math.min(run.ran_at ?? now, now);
    const isLatest = run.ran_at === undefined || seenAt >= (last?.ranAt ?? 0);
    const byId = new Map(known.map((finding) => [finding.id, finding]));
    const { events, alerts } = sight(
      sightings,
      byId,
      { seenAt, isLatest },
      now,
    );
    if (isWhole && isLatest) {
      const kept = new Set(ids);
      for (const id of await desk.ledger.ids(findingsOf(source))) {
        if (!kept.has(id))
          events.push({ type: "finding.left", at: now, finding: id });
      }
    }
    if (!isWhole && !known[0]?.present) {
      const refusal = `${source} is at its limit of ${MAX_FINDINGS} findings. Report a whole run to clear old ones.`;
      tx.needRoom(
        findingsOf(source),
        -Infinity,
        MAX_FINDINGS,
        () => new Refusal("too_many", refusal),
      );
    }
    for (const event of events) tx.emit(event);
    alert(desk, tx, alerts);
    if (isLatest) await clearIn(desk, tx, silenceKey(source));
    tx.note(lastRuns, source, {
      ranAt: Math.max(seenAt, last?.ranAt ?? 0),
      reports: (last?.reports ?? 0) + 1,
    });
    return { ids, changes: events.length, isLatest };
  });
}

/** Takes a run whole or not at all. */
export function reportRun(
  desk: Desk,
  actor: Actor,
  source: string,
  run: RunInput,
) {
  return report(desk, actor, source, run, true);
}

export async function addFinding(
  desk: Desk,
  actor: Actor,
  source: string,
  input: FindingInput,
): Promise<Finding> {
  const run = { findings: [input], ran_at: undefined };
  const { ids } = await report(desk, actor, source, run, false);
  const [finding] = await desk.ledger.getMany(findings, ids);
  return finding as Finding;
}

/** The findings of a source's latest run, for its owner or a manager. */
export async function readSource(desk: Desk, actor: Actor, source: string) {
  const caller = await identify(desk, actor);
  const owner = await desk.ledger.get(sources, source);
  const manages =
    caller.kind === "person" && isManager(desk.config.team, caller.name);
  const exists = owner !== undefined || source === OWN_SOURCE;
  if (owner !== ownerOf(caller) && !(manages && exists)) {
    throw new Refusal(
      "not_found",
      `You have reported no source named ${source}.`,
    );
  }
  return desk.ledger.getMany(
    findings,
    await desk.ledger.ids(findingsOf(source)),
  );
}

/** `own` is the name under which the caller's single additions go by default. */
export async function listOwnSources(desk: Desk, actor: Actor) {
  const caller = await identify(desk, actor);
  const all = [...(await desk.ledger.getAll(sources))];
  const owned = all.filter(([, owner]) => owner === ownerOf(caller));
  const name = caller.name.replace(/[^\w.-]/g, "_");
  return {
    sources: owned.map(([source]) => source).sort(),
    own: caller.kind === "agent" ? name : `notes-${name}`,
  };
}
