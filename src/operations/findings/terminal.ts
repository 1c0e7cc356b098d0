// A coding agent's question can be answered in its own dialog as well as on its card.
import { maskOptional } from "../../calls/masking.ts";
import { describeAnswer, isOnDesk, roundOf } from "../../findings/finding.ts";
import { findings } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, proofOf, TERMINAL } from "../../team/actor.ts";
import { maskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { claim, readReported } from "./sources.ts";

/** Records what the person answered at the terminal. The agent has that answer, so it replaces any from the card, which is returned. */
export async function answerAtTerminal(
  context: Context,
  actor: Actor,
  { source, id }: { source: string; id: string },
  text: string,
) {
  const read = await readReported(context, actor, source, id);
  const { terminal: person, options, title } = read.report;
  if (!person)
    throw new Refusal("forbidden", "This was not asked at a terminal.");
  const choice = options?.find((one) => one === maskOptional(text.trim()));
  const note = choice ? undefined : await maskTyped(context, id, text, title);
  return context.ledger.transact(async (tx) => {
    await claim(context, tx, actor, source);
    const finding = (await tx.get(findings, id)) ?? read;
    const at = context.now();
    const { answer: last } = finding;
    const isSame = last?.choice === choice && (choice || last?.note === note);
    if (!isOnDesk(finding, at) && isSame) return undefined;
    const by = { ...proofOf(actor), surface: TERMINAL, person, at };
    const event = {
      type: "finding.answered",
      at,
      finding: id,
      answer: { action: "resolve", by, choice, note, takenAt: at },
      round: roundOf(finding) + 1,
      title,
    } as const;
    tx.emit(event);
    return last?.action === "resolve" ? describeAnswer(last) : undefined;
  });
}
