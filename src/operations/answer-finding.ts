import {
  barToAnswer,
  describeAnswer,
  evolveFinding,
  type Finding,
  missedSince,
  roundOf,
} from "../desk/finding.ts";
import type { FindingAction } from "../desk/item.ts";
import { audienceOf } from "../desk/shelves.ts";
import { DEFERRED, findings } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import { isManager } from "../team/authority.ts";
import type { Team } from "../team/team.ts";
import { readUntil } from "../time/dates.ts";
import type { Desk } from "./desk.ts";
import { forEachApart } from "./for-each-apart.ts";
import { asPerson } from "./identify.ts";

/** A finding is for those it names, and for any manager. */
export function findingFor(team: Team, person: string, found?: Finding) {
  if (!found) {
    throw new Refusal("not_found", "There is no such finding. Check its id.");
  }
  const audience = audienceOf(team, found.report.for);
  if (audience.includes(person) || isManager(team, person)) return found;
  throw new Refusal(
    "forbidden",
    `This finding is not for you. Ask ${audience.join(" or ")}.`,
  );
}

export interface Answered {
  finding: Finding;
  /** Names a colleague's answer that was replaced by someone who may not have seen it. */
  warning?: string;
}

export function answerFinding(
  desk: Desk,
  actor: Actor,
  id: string,
  action: FindingAction,
  given: { reason?: string; until?: string; round?: number },
): Promise<Answered> {
  return desk.ledger.transact(async (tx) => {
    const by = await asPerson(desk, actor, tx);
    const { team } = desk.config;
    const finding = findingFor(team, by.person, await tx.get(findings, id));
    const zone = team.people.get(by.person)?.timezone ?? "UTC";
    const until = given.until ? readUntil(given.until, zone, by.at) : undefined;
    const bar = barToAnswer(finding, action, until);
    if (bar) throw new Refusal("conflict", bar);

    const missed =
      given.round !== undefined && missedSince(finding, given.round, by.person);
    if (missed) {
      throw new Refusal(
        "conflict",
        `Since you saw this finding, ${missed}. Nothing was changed. Look at it again before you answer.`,
      );
    }

    const last = finding.answer;
    const isOwn = last?.by.person === by.person;
    // A second press, or one on another copy, must not wipe the note that came with the first.
    const kept = isOwn && last.action === action ? last.note : undefined;
    const answer = { action, by, note: given.reason ?? kept, until };
    const event = {
      type: "finding.answered",
      at: by.at,
      finding: id,
      answer,
      round: roundOf(finding) + 1,
    } as const;
    tx.emit(event);
    const isUnseen = last && !isOwn && given.round === undefined;
    return {
      finding: evolveFinding(finding, event) ?? finding,
      warning: isUnseen
        ? `This replaces a colleague's answer: ${describeAnswer(last)}.`
        : undefined,
    };
  });
}

/** Puts findings whose deferral has ended back on their open shelf. */
export async function wakeDeferred(desk: Desk): Promise<void> {
  const at = desk.now();
  await forEachApart(await desk.ledger.ids(DEFERRED, at), (id) =>
    desk.ledger.transact(async (tx) => {
      const until = (await tx.get(findings, id))?.answer?.until ?? Infinity;
      if (until <= at) tx.emit({ type: "finding.woke", at, finding: id });
    }),
  );
}
