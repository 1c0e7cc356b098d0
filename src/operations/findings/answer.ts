import {
  type AnswerRef,
  checkCurrent,
  isRepeated,
  warningOf,
  whyNotUndoable,
} from "../../findings/answers.ts";
import {
  evolveFinding,
  type Finding,
  type FindingAction,
  roundOf,
  whyNotAnswerable,
} from "../../findings/finding.ts";
import { choiceOf, isQuestion } from "../../findings/question.ts";
import { DEFERRED, findings } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { SESSIONS_SOURCE } from "../../sessions/session.ts";
import type { Actor } from "../../team/actor.ts";
import { audienceOf, isManager, type Team } from "../../team/team.ts";
import { readUntil } from "../../time/dates.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { checkNotRewordedSinceRead } from "./questions-read.ts";

/** Returns the finding if the person may read and answer it, which its audience and all managers may. */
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

interface Given {
  reason?: string;
  choice?: string;
  until?: string;
  round?: number;
  /** The same action and note are being applied to other items too. */
  isOneOfMany?: boolean;
}

/** `warning` tells the person about the answer that theirs replaced. */
export function answerFinding(
  context: Context,
  actor: Actor,
  id: string,
  action: FindingAction,
  given: Given,
): Promise<{ finding: Finding; warning?: string }> {
  return context.ledger.transact(async (tx) => {
    const by = await asPerson(context, actor, tx);
    const { team } = context.config;
    const finding = findingFor(team, by.person, await tx.get(findings, id));
    const zone = team.people.get(by.person)?.timezone ?? "UTC";
    const until = given.until ? readUntil(given.until, zone, by.at) : undefined;
    const whyNot = whyNotAnswerable(finding, action, until);
    if (whyNot) throw new Refusal("conflict", whyNot);
    checkCurrent(finding, action, by.person, given.round);
    const audience = finding.report.for;
    // A reply is a prompt, which runs with the rights of the session's person.
    const isPrompt = action === "resolve" && finding.source === SESSIONS_SOURCE;
    if (isPrompt && !audience.includes(by.person))
      throw new Refusal(
        "forbidden",
        `Only ${audience} can reply to this session.`,
      );

    if (action === "resolve" && isQuestion(finding.report)) {
      if (given.isOneOfMany) {
        throw new Refusal(
          "invalid",
          "A question takes an answer of its own, not a note for several findings. Answer it by itself.",
        );
      }
      if (given.round === undefined)
        await checkNotRewordedSinceRead(context, by.person, finding);
    }

    const choice = action === "resolve" ? choiceOf(finding, given) : undefined;
    const last = finding.answer;
    const same = last?.action === action ? last : undefined;
    // A second press, perhaps on another copy of the card, must not erase the note from the first.
    const earlierNote = same?.by.person === by.person ? same.note : undefined;
    const answer = {
      action,
      by,
      note: given.reason ?? earlierNote,
      until,
      choice,
      // A question can be resolved again only with the same answer.
      takenAt: same?.takenAt,
      replaced: last && { ...last, replaced: undefined },
    };
    if (isRepeated(last, answer)) return { finding };

    const event = {
      type: "finding.answered",
      at: by.at,
      finding: id,
      answer,
      round: roundOf(finding) + 1,
      title: finding.report.title,
    } as const;
    tx.emit(event);
    return {
      finding: evolveFinding(finding, event) ?? finding,
      warning: warningOf(finding, answer, given.round),
    };
  });
}

/** Takes back one of the person's own answers, and restores the previous one with its original author. */
export function undoAnswer(
  context: Context,
  actor: Actor,
  id: string,
  named: AnswerRef,
): Promise<void> {
  return context.ledger.transact(async (tx) => {
    const by = await asPerson(context, actor, tx);
    const { team } = context.config;
    const finding = findingFor(team, by.person, await tx.get(findings, id));
    const isSecondPress =
      finding.undoneRound === named.round &&
      roundOf(finding) === named.round + 1;
    if (isSecondPress) return;
    const whyNot = whyNotUndoable(finding, by.person, named);
    if (whyNot) throw new Refusal("conflict", whyNot);

    const earlier = finding.answer?.replaced;
    const hasEnded = (earlier?.until ?? Infinity) <= by.at;
    tx.emit({
      type: "finding.undone",
      at: by.at,
      finding: id,
      by,
      undoes: named.round,
      restored: hasEnded ? undefined : earlier,
    });
  });
}

/** Puts findings whose deferral has ended back among the open ones. */
export async function wakeDeferred(context: Context): Promise<void> {
  const at = context.now();
  await forEachSettled(await context.ledger.ids(DEFERRED, at), (id) =>
    context.ledger.transact(async (tx) => {
      const until = (await tx.get(findings, id))?.answer?.until ?? Infinity;
      if (until <= at) tx.emit({ type: "finding.woke", at, finding: id });
    }),
  );
}
