// The hook for the Claude Agent SDK, in the caller's own process. Not `canUseTool`, which
// `bypassPermissions` and `allowedTools` skip.
import { messageOf } from "../../../../src/refusal.ts";
import { DAY, SECOND } from "../../../../src/time/duration.ts";
import { advise, explain, isApproved, mayRun } from "../../client/answer.ts";
import type { CallRequest } from "../../client/ask.ts";
import {
  DeskClient,
  type GuardOptions,
  type WaitOptions,
} from "../../client/client.ts";
import type { Outcome } from "../../client/holds.ts";
import { noteOf } from "../../client/note.ts";
import { parseWait } from "../../client/wait.ts";
import { Released } from "../../frameworks/released.ts";
import { workspaceAt } from "../../workspace.ts";
import type { HookEvent } from "../coding-agent.ts";
import { editedInput, textIn } from "../events.ts";
import { callOf, isShell, outcomeOf } from "./tool-call.ts";

export interface HookOptions
  extends Pick<CallRequest, "account" | "requester">,
    Pick<GuardOptions<Record<string, unknown>>, "approval_context">,
    Omit<WaitOptions, "signal"> {
  /** By default, one made from DESK_URL and DESK_TOKEN. */
  desk?: DeskClient;
  /** What the policy allows also skips the SDK's own permission prompt. */
  unattended?: boolean;
}

type Hook = (
  event: object,
  id: string | undefined,
  options: { signal: AbortSignal },
) => Promise<object>;

/** The SDK's time-out is a timer, which cannot count to 25 days. */
const LONGEST_WAIT = 20 * DAY;

function decision(type: "allow" | "deny", words: string, more?: object) {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: type,
      permissionDecisionReason: `Decision Desk: ${words}`,
      ...more,
    },
  };
}

/** `query({ prompt, options: { hooks: deskHooks() } })` */
export function deskHooks({
  desk = new DeskClient(),
  unattended,
  wait = Number.POSITIVE_INFINITY,
  onPending,
  approval_context: context,
  ...common
}: HookOptions = {}) {
  const seconds = Math.min(parseWait(wait), LONGEST_WAIT) / SECOND;
  const released = new Released();
  const running = new Map<string | undefined, string>();
  /** Where each session began. A later `cd` does not move its workspace. */
  const projects = new Map<string | undefined, string>();

  function requestOf(event: HookEvent): CallRequest {
    const call = callOf(event);
    const cwd = textIn(event, "cwd") ?? process.cwd();
    if (!projects.has(call.session)) projects.set(call.session, cwd);
    const own =
      typeof context === "function" ? context({ ...call.args }) : context;
    return {
      ...call,
      ...common,
      approval_context: own ?? call.approval_context,
      workspace: workspaceAt(cwd, projects.get(call.session)),
      accepts_edits: true,
    };
  }

  const report = (hold: string, outcome: Outcome) =>
    desk.outcome(hold, outcome).catch((error) => {
      console.error(
        `The outcome of ${hold} was not recorded. ${messageOf(error)}`,
      );
    });

  const before: Hook = async (given, id, { signal }) => {
    const event = given as HookEvent;
    const use = [event.tool_name, event.tool_input];
    let hold: string | undefined;
    try {
      released.refuseReplay(id, use);
      const waiting = { wait: seconds, signal, onPending };
      const answer = await desk.ask(requestOf(event), waiting);
      if (!mayRun(answer)) return decision("deny", advise(answer));
      hold = answer.execution_id;
      if (isApproved(answer)) released.add(id, use);
      const { edits } = answer;
      const input = edits && editedInput(event, edits, isShell(event));
      if (hold) running.set(id, hold);
      if (!isApproved(answer) && !unattended) return {};
      // The model never sees the reason for an allow, nor that its input was replaced.
      const note = noteOf(answer);
      return decision("allow", explain(answer), {
        ...(input && { updatedInput: input }),
        ...(note && { additionalContext: note }),
      });
    } catch (error) {
      const detail = `The call was not run. ${messageOf(error)}`;
      if (hold) await report(hold, { ok: false, detail });
      return decision("deny", detail);
    }
  };

  const after: Hook = async (given, id) => {
    const hold = running.get(id);
    running.delete(id);
    const outcome = outcomeOf(given as HookEvent);
    if (hold && outcome) await report(hold, outcome);
    return {};
  };

  const timeout = Math.ceil(seconds) + 60;
  return {
    PreToolUse: [{ hooks: [before], timeout, onFailure: "block" as const }],
    PostToolUse: [{ hooks: [after] }],
    PostToolUseFailure: [{ hooks: [after] }],
  };
}
