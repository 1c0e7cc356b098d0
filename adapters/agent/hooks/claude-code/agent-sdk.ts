// The hook for the Claude Agent SDK, which runs in the caller's own process. It is a hook rather
// than `canUseTool`, because `bypassPermissions` and `allowedTools` skip that callback.
import { messageOf } from "../../../../src/refusal.ts";
import { DAY, SECOND } from "../../../../src/time/duration.ts";
import { advise, explain, isApproved, mayRun } from "../../client/answer.ts";
import type { CallRequest } from "../../client/ask.ts";
import {
  DeskClient,
  type GuardOptions,
  type WaitOptions,
} from "../../client/client.ts";
import { approverNote } from "../../client/note.ts";
import type { Outcome } from "../../client/outcome.ts";
import { parseWait } from "../../client/wait.ts";
import { ReplayGuard } from "../../frameworks/replay-guard.ts";
import { withRepository, workspaceAt } from "../../workspace.ts";
import type { HookEvent, Reply } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import { outcomeOf, outputOf } from "./index.ts";
import { toolStep } from "./tool-call.ts";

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

/** The SDK's time-out is a JavaScript timer, which overflows at 25 days. */
const MAX_WAIT_MS = 20 * DAY;

function decision(reply: Reply) {
  const text = `Decision Desk: ${reply.text}`;
  return outputOf({ ...reply, text }, { hook_event_name: "PreToolUse" });
}

/** `query({ prompt, options: { hooks: deskHooks() } })` */
export function deskHooks({
  desk = new DeskClient(),
  unattended,
  wait,
  onPending,
  approval_context: context,
  ...common
}: HookOptions = {}) {
  const seconds = Math.min(parseWait(wait), MAX_WAIT_MS) / SECOND;
  const replays = new ReplayGuard();
  /** The hold behind each running tool use. */
  const running = new Map<string | undefined, string>();
  /** The folder in which each session began. A later `cd` does not move its workspace. */
  const projects = new Map<unknown, string>();

  function workspaceOf(event: HookEvent) {
    const cwd = textIn(event, "cwd") ?? process.cwd();
    if (!projects.has(event.session_id)) projects.set(event.session_id, cwd);
    return withRepository(workspaceAt(cwd, projects.get(event.session_id)));
  }

  function withOptions(call: CallRequest): CallRequest {
    const own =
      typeof context === "function" ? context({ ...call.args }) : context;
    const approval_context = own ?? call.approval_context;
    return { ...call, ...common, approval_context, accepts_edits: true };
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
      replays.check(id, use);
      const { call, applyEdits } = toolStep(event, workspaceOf(event));
      const waiting = { wait: seconds, signal, onPending };
      const answer = await desk.ask(withOptions(call), waiting);
      if (!mayRun(answer))
        return decision({ type: "deny", text: advise(answer) });
      hold = answer.execution_id;
      if (isApproved(answer)) replays.add(id, use);
      const input = answer.edits && applyEdits(answer.edits);
      if (hold) running.set(id, hold);
      if (!isApproved(answer) && !unattended) return {};
      const note = approverNote(answer);
      return decision({ type: "allow", text: explain(answer), input, note });
    } catch (error) {
      const detail = `The call was not run. ${messageOf(error)}`;
      if (hold) await report(hold, { ok: false, detail });
      return decision({ type: "deny", text: detail });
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
