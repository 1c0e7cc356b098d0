import { objectIn } from "../../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import { advise, explain, mayRun } from "../../client/answer.ts";
import { ask } from "../../client/ask.ts";
import type { Connection } from "../../client/connection.ts";
import { sendOutcome } from "../../client/holds.ts";
import { briefing } from "../briefing.ts";
import { rememberHold, takeHold } from "../running.ts";
import { callOf, type HookEvent, textIn } from "./tool-call.ts";

export interface HookOptions {
  connection: Connection;
  waitMs: number;
  /** Lets allowed calls skip Claude Code's own prompt. */
  unattended: boolean;
}

/** The fields of `hookSpecificOutput`, or nothing to leave the matter to Claude Code. */
type Output = Record<string, string> | undefined;

function decision(verdict: "allow" | "deny", reason: string): Output {
  return {
    permissionDecision: verdict,
    permissionDecisionReason: `Decision Desk: ${reason}`,
  };
}

async function beforeTool(
  event: HookEvent,
  options: HookOptions,
): Promise<Output> {
  const { connection, waitMs, unattended } = options;
  const answer = await ask(connection, callOf(event), { waitMs });
  if (!mayRun(answer)) return decision("deny", advise(answer));
  if (answer.status === "allowed" && !unattended) return undefined;
  if (answer.status === "approved" && answer.execution_id) {
    try {
      rememberHold(event, answer.execution_id);
    } catch (error) {
      // The approval is spent by now, so a home that cannot be written must not undo it.
      console.error(`The outcome will not be reported: ${messageOf(error)}`);
    }
  }
  return decision("allow", explain(answer));
}

async function afterTool(
  event: HookEvent,
  connection: Connection,
): Promise<undefined> {
  const hold = takeHold(event);
  if (!hold) return;
  const ok = event.hook_event_name === "PostToolUse";
  await sendOutcome(connection, hold, { ok, detail: textIn(event, "error") });
}

async function outputFor(
  event: HookEvent,
  options: HookOptions,
): Promise<Output> {
  const name = textIn(event, "hook_event_name");
  switch (name) {
    case "PreToolUse":
      return beforeTool(event, options);
    case "PostToolUse":
    case "PostToolUseFailure":
      return afterTool(event, options.connection);
    case "SessionStart": {
      const additionalContext = await briefing(options.connection);
      return additionalContext ? { additionalContext } : undefined;
    }
    case "PermissionRequest":
    case "PermissionDenied":
      return undefined;
  }
  // Refusing an event such as Stop would trap the session. One that names a tool may be about to run it.
  if (name && event.tool_name === undefined) return undefined;
  throw new Refusal(
    "invalid",
    `The hook's input has ${name ? `the unknown event ${JSON.stringify(name)}` : "no hook_event_name"}.`,
  );
}

async function readEvent(text: string): Promise<HookEvent> {
  const event = objectIn(text);
  if (!event) {
    throw new Refusal("invalid", "The hook's input is not a JSON object.");
  }
  // Text that prints back the same lost nothing in parsing, which spares the usual call the strict parser.
  if (
    event.hook_event_name === "PreToolUse" &&
    JSON.stringify(event) !== text
  ) {
    const { parseStrictJson } = await import(
      "../../../../src/input/strict-json.ts"
    );
    parseStrictJson(text);
  }
  return event;
}

/** Answers one event with the text for standard output. Whatever it throws must end in exit code 2. */
export async function answerHook(
  input: string,
  options: HookOptions,
): Promise<string> {
  const event = await readEvent(input.trim());
  const output = await outputFor(event, options);
  if (!output) return "";
  const hookSpecificOutput = {
    hookEventName: event.hook_event_name,
    ...output,
  };
  return `${JSON.stringify({ hookSpecificOutput })}\n`;
}
