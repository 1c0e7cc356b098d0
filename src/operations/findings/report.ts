import { keyedHash } from "../../calls/fingerprint.ts";
import { maskText } from "../../calls/masking.ts";
import {
  type Finding,
  findingId,
  type ReportedFinding,
} from "../../findings/finding.ts";
import {
  type AdditionInput,
  type FindingInput,
  MAX_FINDINGS,
  type RunInput,
  reportOf,
} from "../../findings/report.ts";
import { diffFindings } from "../../findings/run.ts";
import { findings, findingsOf } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { holdsMask } from "../../secrets/mask.ts";
import type { Actor } from "../../team/actor.ts";
import type { Team } from "../../team/team.ts";
import type { Caller } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { alert } from "../notices.ts";
import { clearFaultIn } from "./faults.ts";
import { lastRuns } from "./owners.ts";
import { identifyFindings, identifyQuestion } from "./questions.ts";
import { claim } from "./sources.ts";

export const silenceKey = (source: string) => `silent:${source}`;

function checkedFindings(
  team: Team,
  caller: Caller,
  source: string,
  inputs: (FindingInput & Partial<AdditionInput>)[],
): ReportedFinding[] {
  const own = caller.kind === "agent" ? caller.for : caller.name;
  const defaultFor = own ? ["managers", own] : ["managers"];
  const indexOfKey = new Map<string, number>();
  return inputs.map((input, index) => {
    const key = input.key ?? input.title;
    const where = `findings[${index}] (${JSON.stringify(maskText(key).slice(0, 80))})`;
    if (indexOfKey.has(key)) {
      throw new Refusal(
        "invalid",
        `${where} has the same key as findings[${indexOfKey.get(key)}]. Give each its own key.`,
      );
    }
    indexOfKey.set(key, index);
    const unknownName = input.for?.find(
      (name) =>
        name !== "managers" && !team.people.has(name) && !team.groups.has(name),
    );
    if (unknownName) {
      throw new Refusal(
        "invalid",
        `${where} is for ${JSON.stringify(unknownName)}, who is not in the team file. Name a person or a group.`,
      );
    }
    const report = reportOf(input, defaultFor);
    if (input.at_terminal && own) report.terminal = own;
    return { id: findingId(source, key), source, key: maskText(key), report };
  });
}

/**
 * A plain hash of a key could reveal a weak secret in it, so such ids use a keyed hash. Findings
 * that are already stored under the plain hash keep it.
 */
async function withKeyedIds({ ledger }: Context, reported: ReportedFinding[]) {
  const ids = reported.flatMap(({ id, key }) => (holdsMask(key) ? id : []));
  if (ids.length === 0) return reported;
  const taken = new Set(
    (await ledger.getMany(findings, ids)).map(({ id }) => id),
  );
  return reported.map((one) =>
    holdsMask(one.key) && !taken.has(one.id)
      ? { ...one, id: findingId(one.source, keyedHash(one.id)) }
      : one,
  );
}

/**
 * A `run` replaces all of the source's findings. The other kinds add one, and a `question` gets a
 * card of its own.
 */
function report(
  context: Context,
  actor: Actor,
  source: string,
  run: RunInput,
  kind: "run" | "finding" | "question",
) {
  const isFullRun = kind === "run";
  return context.ledger.transact(async (tx) => {
    const caller = await claim(context, tx, actor, source);
    const reported = await withKeyedIds(
      context,
      checkedFindings(context.config.team, caller, source, run.findings),
    );
    const last = await tx.get(lastRuns, source);
    const now = context.now();
    const seenAt = Math.min(run.ran_at ?? now, now);
    const isLatest = run.ran_at === undefined || seenAt >= (last?.ranAt ?? 0);

    const [asked, input] = [reported[0], run.findings[0]];
    const thisRun = { source, seenAt, isLatest, isAddition: !isFullRun };
    const { identified, known } =
      kind === "question" && asked && input
        ? await identifyQuestion(context, tx, asked, input)
        : await identifyFindings(context, tx, reported, thisRun);
    const ids = identified.map(({ id }) => id);
    const byId = new Map(known.map((finding) => [finding.id, finding]));
    const { events, alerts } = diffFindings(identified, byId, thisRun, now);
    if (isFullRun && isLatest) {
      // A posted question that this run rewords is in `byId`, and has been removed already.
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
    // A posted question has a card, so it needs no alert.
    const unposted = alerts.filter(({ report }) => !report.posted);
    alert(context, tx, unposted);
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
  return report(context, actor, source, run, "run");
}

export async function addFinding(
  context: Context,
  actor: Actor,
  source: string,
  { at_once, ...input }: AdditionInput,
): Promise<Finding> {
  const isPosted = at_once ?? Boolean(input.options?.length);
  const kind = isPosted ? "question" : "finding";
  const run = { findings: [input], ran_at: undefined };
  const { ids } = await report(context, actor, source, run, kind);
  const [finding] = await context.ledger.getMany(findings, ids);
  return finding as Finding;
}
