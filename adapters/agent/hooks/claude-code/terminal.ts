// What a hook can find out about Claude Code's terminal, and about a dialog in it. The files that it
// reads are not documented, so they only make the desk's record timely, and never let a call run.
import { objectIn } from "../../../../src/input/json.ts";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { SECOND } from "../../../../src/time/duration.ts";
import { sleep } from "../../client/wait.ts";
import type { HookEvent, HookMode, Terminal } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import { areDialogsOnlyForPerson } from "./answerers.ts";
import { session } from "./session.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

/** From this version until the next major one, `ask` is taken to show a dialog, and a hook to wait in the background. */
const FIRST_VERSION = { major: 2, minor: 1, patch: 358 };
/** The permission modes in which `ask` was seen to show a dialog. */
const MODES = "default acceptEdits auto dontAsk bypassPermissions plan";
/** After a no, the dialog closes a moment before the transcript says why. */
const SETTLE_MS = SECOND;
const TRANSCRIPT_LAG_MS = 2 * SECOND;
/** More than the largest call that the desk takes. */
const RECENT_BYTES = 2 * 1024 * 1024;

function isKnownVersion(): boolean {
  const version = /^claude-code_([\d-]+)/.exec(process.env.AI_AGENT ?? "")?.[1];
  if (!version) return true;
  const [major, minor = 0, patch = 0] = version.split("-").map(Number);
  const order = minor - FIRST_VERSION.minor || patch - FIRST_VERSION.patch;
  return major === FIRST_VERSION.major && order >= 0;
}

/** An HTTP hook runs at the desk, whose variables say nothing about the agent. */
export function isAttended(mode: HookMode): boolean {
  const { CLAUDE_CODE_SESSION_ATTENDED, CLAUDE_CODE_ENTRYPOINT } = process.env;
  return (
    !mode.workspace &&
    CLAUDE_CODE_SESSION_ATTENDED === "1" &&
    CLAUDE_CODE_ENTRYPOINT === "cli" &&
    isKnownVersion()
  );
}

/** "waiting" while a dialog is shown. */
function status(): unknown {
  const name = `${process.env.CLAUDE_PID}.json`;
  return objectIn(textOrEmpty(join(session.folder(), "sessions", name)))
    ?.status;
}

function transcriptOf(event: HookEvent): string {
  const main = textIn(event, "transcript_path") ?? "";
  const subagent = textIn(event, "agent_id");
  if (!subagent) return main;
  return join(
    main.replace(/\.jsonl$/, ""),
    `subagents/agent-${subagent}.jsonl`,
  );
}

const sizeOf = (file: string) =>
  fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

function linesFrom(file: string, start: number): string[] {
  const bytes = Buffer.alloc(Math.max(sizeOf(file) - start, 0));
  if (bytes.length === 0) return [];
  const descriptor = fs.openSync(file, "r");
  fs.readSync(descriptor, bytes, 0, bytes.length, start);
  fs.closeSync(descriptor);
  return `${bytes}`.split("\n");
}

/** The transcript is written a moment late, and must have the skills that were loaded before this call. */
async function isTranscriptCurrent(event: HookEvent): Promise<boolean> {
  const transcript = transcriptOf(event);
  const start = Math.max(sizeOf(transcript) - RECENT_BYTES, 0);
  const hasCall = (line: string) =>
    line.includes(`"id":"${event.tool_use_id}"`);
  for (let waited = 0; waited < TRANSCRIPT_LAG_MS; waited += SECOND / 20) {
    if (linesFrom(transcript, start).some(hasCall)) return true;
    await sleep(SECOND / 20);
  }
  return sizeOf(transcript) === 0;
}

function watch(event: HookEvent, toolUse?: string) {
  const transcript = transcriptOf(event);
  // With the use's id, a refusal that was written before this hook started can be told from others.
  const start = Math.max(sizeOf(transcript) - (toolUse ? 50_000 : 0), 0);
  const isRefusal = (line: string) =>
    line.includes('"toolDenialKind":"user-rejected"') &&
    (!toolUse || line.includes(`"tool_use_id":"${toolUse}"`));
  let shownAt: number | undefined;
  return () => {
    if (linesFrom(transcript, start).some(isRefusal)) return "no";
    const now = status();
    if (now === "waiting") shownAt = Date.now();
    const hasClosed =
      now === "busy" && Date.now() - (shownAt ?? NaN) > SETTLE_MS;
    // For a subagent, the dialog that closed may have been another's.
    return hasClosed && !event.agent_id ? "yes" : undefined;
  };
}

export function terminalOf(event: HookEvent, mode: HookMode) {
  const isKnownMode = MODES.split(" ").includes(`${event.permission_mode}`);
  if (!isAttended(mode) || !isKnownMode) return undefined;
  const terminal: Terminal = {
    // A subagent can have hooks of its own, and its dialog is not shown while a hook waits.
    isOnlyForPerson: async () =>
      !event.agent_id &&
      (await isTranscriptCurrent(event)) &&
      areDialogsOnlyForPerson(transcriptOf(event)),
    // The dialog of a subagent in the background is shown only once its hook has ended.
    async isShown() {
      if (event.agent_id) await sleep(SETTLE_MS / 2);
      return !event.agent_id || status() === "waiting";
    },
    watch: (toolUse) => watch(event, toolUse),
  };
  return terminal;
}
