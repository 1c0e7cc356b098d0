// How a source collects the answers to its questions, or withdraws them.
import { evolveFinding, type Finding } from "../../findings/finding.ts";
import { hasUntakenAnswer } from "../../findings/question.ts";
import { findings, sources } from "../../ledger/views/views.ts";
import { holdsMask } from "../../secrets/mask.ts";
import type { Actor } from "../../team/actor.ts";
import { identify } from "../access/identify.ts";
import { unmaskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { shareOf } from "./owners.ts";
import { claim, readReported } from "./sources.ts";

/**
 * Returns the findings to send to a reader of their source. An answer that goes to the source's
 * owner is recorded as taken in the same transaction that reads it, so that an Undo either comes
 * first or is refused.
 */
export async function takeAnswers(
  context: Context,
  actor: Actor,
  source: string,
  found: Finding[],
): Promise<Finding[]> {
  if (!found.some(hasUntakenAnswer)) return found;
  return context.ledger.transact(async (tx) => {
    const caller = await identify(context, actor, tx);
    const owner = await tx.get(sources, source);
    // A manager may read other people's sources, and that does not count as taking an answer.
    if (!(await shareOf(context, caller, source, owner))) return found;
    const at = context.now();
    return Promise.all(
      found.map(async (read) => {
        if (!hasUntakenAnswer(read)) return read;
        const finding = (await tx.get(findings, read.id)) ?? read;
        if (hasUntakenAnswer(finding))
          tx.emit({ type: "finding.taken", at, finding: finding.id });
        return finding;
      }),
    );
  });
}

/** The source's owner gets notes as they were typed. Any other reader gets them with secrets masked. */
export async function withNotesAsTyped(
  context: Context,
  actor: Actor,
  source: string,
  found: Finding[],
): Promise<Finding[]> {
  if (!found.some(({ answer }) => holdsMask(answer?.note))) return found;
  const caller = await identify(context, actor);
  const owner = await context.ledger.get(sources, source);
  if (!(await shareOf(context, caller, source, owner))) return found;
  return Promise.all(
    found.map(async (finding) => {
      if (!finding.answer) return finding;
      const note = await unmaskTyped(context, finding.id, finding.answer.note);
      return { ...finding, answer: { ...finding.answer, note } };
    }),
  );
}

/** Takes one finding off its source's list. A question that is then asked again is a new one. */
export async function withdrawFinding(
  context: Context,
  actor: Actor,
  source: string,
  id: string,
): Promise<Finding> {
  const read = await readReported(context, actor, source, id);
  return context.ledger.transact(async (tx) => {
    await claim(context, tx, actor, source);
    const finding = (await tx.get(findings, id)) ?? read;
    const event = {
      type: "finding.left",
      at: context.now(),
      finding: id,
    } as const;
    if (finding.present) tx.emit(event);
    return evolveFinding(finding, event) ?? finding;
  });
}
