// AskUserQuestion and ExitPlanMode wait for the person at the terminal even after a plain `allow`.
// Their questions go to the desk too.
import type { Workspace } from "../../../../src/calls/call.ts";
import { isObject } from "../../../../src/input/json.ts";
import { shorten } from "../../../../src/text/shorten.ts";
import type { HookEvent, Questions } from "../coding-agent.ts";
import { hashOf, inputOf, missing, requiredText, textIn } from "../events.ts";

const APPROVE_PLAN = "Approve the plan";

const objectsIn = (value: unknown): HookEvent[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

function questionOf(
  asked: HookEvent,
  count: number,
  session: unknown,
  workspace?: Workspace,
) {
  const options = objectsIn(asked.options);
  const lines = options.map(({ label, description }) =>
    [label, description].filter(Boolean).join(": "),
  );
  if (asked.multiSelect) lines.push("For several, answer in your own words.");
  if (count > 1)
    lines.push(
      `The agent goes on once all its ${count} questions are answered.`,
    );
  return {
    title: shorten(requiredText(asked, "question"), 2000),
    key: hashOf(session, asked),
    detail: lines.join("\n") || undefined,
    options: options.map((one) => shorten(requiredText(one, "label"), 200)),
    workspace,
  };
}

export const QUESTION_TOOLS = ["AskUserQuestion", "ExitPlanMode"];

/** What the person answered to each question, from the event after the tool. */
export function answersIn({ tool_input, tool_response }: HookEvent) {
  const { answers = {} } = Object(tool_response);
  return objectsIn(Object(tool_input).questions).map(({ question }) =>
    textIn(Object(answers), `${question}`),
  );
}

export function questionsOf(
  event: HookEvent,
  workspace?: Workspace,
): Questions | undefined {
  const { tool_name: tool, session_id: session } = event;
  const input = inputOf(event);
  if (tool === "AskUserQuestion") {
    const asked = objectsIn(input.questions);
    if (asked.length === 0) missing("questions");
    return {
      all: asked.map((one) =>
        questionOf(one, asked.length, session, workspace),
      ),
      answered(results) {
        const answers = results.map(({ choice, note }, at) => [
          asked[at]?.question,
          choice ?? note ?? "",
        ]);
        return { ...input, answers: Object.fromEntries(answers) };
      },
    };
  }
  if (tool !== "ExitPlanMode") return undefined;
  // A plan needs a person even if the policy allows the call. It is then asked as this question.
  const question = {
    title: "Go ahead with this plan?",
    key: hashOf(session, input),
    detail: textIn(input, "plan"),
    options: [APPROVE_PLAN, "Keep planning"],
    workspace,
  };
  return {
    all: [question],
    approvedInput: input,
    answered: ([result]) =>
      result?.choice === APPROVE_PLAN ? input : "The plan is not approved.",
  };
}
