// Puts the questions that an agent's tool would ask at the terminal on the desk.
import {
  askQuestion,
  type QuestionRef,
  withdrawQuestion,
} from "../client/question.ts";
import type { CallStep, Questions, Reply } from "./coding-agent.ts";
import { type HookOptions, reply } from "./options.ts";
import { stopWaitingFor } from "./turns.ts";

/** `onPosted` is given if the terminal shows the questions too. */
export async function replyToQuestions(
  { call }: CallStep,
  { all, answered: withAnswers }: Questions,
  options: HookOptions,
  onPosted?: (question: QuestionRef, at: number) => void,
): Promise<Reply> {
  const { connection, waitMs, signal } = options;
  const at_terminal = onPosted && true;
  const results = await Promise.all(
    all.map((one, at) =>
      askQuestion(
        connection,
        { ...one, at_terminal },
        { waitMs, signal, onPosted: (posted) => onPosted?.(posted, at) },
      ),
    ),
  );
  // The model gets each answer once. While any question is open, the answers are kept for the repeat.
  const answered = results.filter(({ status }) => status === "answered");
  const open = results.filter(({ status }) => status === "timed_out");
  for (const { id } of open) await stopWaitingFor(id, call, options);
  if (open.length === 0)
    await Promise.all(answered.map((one) => withdrawQuestion(connection, one)));
  const text = results
    .map(({ status, message }) =>
      open.length > 0 && status === "answered"
        ? "Answered. You get this answer when you ask again."
        : message,
    )
    .join("\n");
  const input =
    answered.length === results.length
      ? withAnswers(results)
      : "Carry on with work that does not depend on it. To get any answer that you have not seen, ask again in the same words.";
  return typeof input === "string"
    ? reply("deny", `${text}\n${input}`)
    : reply("allow", text, input);
}
