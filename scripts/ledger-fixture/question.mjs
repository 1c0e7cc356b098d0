import { additionInput } from "../../dist/src/findings/report.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { undoAnswer } from "../../dist/src/operations/findings/answer.js";
import { takeAnswers } from "../../dist/src/operations/findings/collect.js";
import { addFinding } from "../../dist/src/operations/findings/report.js";
import { readReported } from "../../dist/src/operations/findings/sources.js";

/** An answer that is undone, and another that the agent takes. */
export async function playQuestion(desk, agent, lead) {
  const question = additionInput.parse({
    title: "Which logo?",
    options: ["round", "square"],
  });
  const { id } = await addFinding(desk, agent, "questions", question);
  const answer = (choice) =>
    actOnItem(desk, lead, id, { action: "resolve", choice });
  const { item } = await answer("round");
  await undoAnswer(desk, lead, id, { round: item.round, at: item.decided.at });
  await answer("square");
  const answered = await readReported(desk, agent, "questions", id);
  await takeAnswers(desk, agent, "questions", [answered]);
}
