// Two tools wait for the person at the terminal, and go on waiting after a bare `allow`.
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { shorten } from "../../../../src/text/shorten.ts";
import type { Dialog, HookEvent } from "../coding-agent.ts";
import { digestOf, inputOf, neededText, textIn } from "../events.ts";

const GO_AHEAD = "Approve the plan";

const objectsIn = (value: unknown): HookEvent[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

function questionOf(asked: HookEvent, session: unknown) {
  const options = objectsIn(asked.options);
  const lines = options.map(({ label, description }) =>
    [label, description].filter(Boolean).join(": "),
  );
  if (asked.multiSelect) lines.push("For several, answer in your own words.");
  return {
    title: shorten(neededText(asked, "question"), 2000),
    key: digestOf(session, asked),
    detail: lines.join("\n") || undefined,
    options: options.map((one) => shorten(neededText(one, "label"), 200)),
  };
}

function questionsIn(input: HookEvent, session: unknown): Dialog {
  const asked = objectsIn(input.questions);
  if (asked.length === 0) {
    throw new Refusal("invalid", "The hook's input has no questions.");
  }
  return {
    questions: asked.map((one) => questionOf(one, session)),
    answered(results) {
      const answers = results.map(({ choice, note }, at) => [
        asked[at]?.question,
        choice ?? note ?? "",
      ]);
      return { ...input, answers: Object.fromEntries(answers) };
    },
  };
}

/** The question is for a policy that lets the call pass: a plan still needs a person. */
function planIn(input: HookEvent, session: unknown): Dialog {
  const question = {
    title: "Go ahead with this plan?",
    key: digestOf(session, input),
    detail: textIn(input, "plan"),
    options: [GO_AHEAD, "Keep planning"],
  };
  return {
    questions: [question],
    approved: input,
    answered: ([result]) =>
      result?.choice === GO_AHEAD ? input : "The plan is not approved.",
  };
}

export function dialogOf(event: HookEvent): Dialog | undefined {
  const { tool_name: tool, session_id: session } = event;
  if (tool === "AskUserQuestion") return questionsIn(inputOf(event), session);
  return tool === "ExitPlanMode" ? planIn(inputOf(event), session) : undefined;
}
