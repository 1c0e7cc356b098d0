// What each coding agent's folder provides: reading its hook events, wording the replies, and
// installing the hook. Asking the desk, waiting and reporting outcomes are shared (see answer.ts).
import type { Workspace } from "../../../src/calls/call.ts";
import type { Edit } from "../../../src/calls/edit.ts";
import type { Plan } from "../../../src/calls/plan.ts";
import type { Check } from "../../../src/config/check.ts";
import type { SessionReport } from "../../../src/sessions/session.ts";
import type { CallRequest } from "../client/ask.ts";
import type { Outcome } from "../client/outcome.ts";
import type { Question } from "../client/question.ts";
import type { SessionReader } from "./session.ts";

export interface CodingAgent {
  /** As in `desk hook NAME` and `desk init --NAME`. Installed hooks and their credentials depend on it. */
  name: string;
  title: string;
  /** The connector that the policy sees for the agent's built-in tools. */
  connector: string;
  /** With a session's id after it, this resumes that session. */
  resumeCommand: string;
  /** The event that the agent sends before it reads a file. It serves as a harmless test call. */
  readFileEvent(path: string): HookEvent;
  /** Undefined for an event that does not concern the desk. Throws when in doubt. */
  stepOf(event: HookEvent, mode: HookMode): Step | undefined;
  /** The JSON to print for the agent, if any. */
  outputOf(reply: Reply, event: HookEvent): object | undefined;
  /** Loaded on demand, to keep its libraries out of the hook's bundle. */
  installer(): Promise<Installer>;
  session: SessionReader;
}

/** The JSON that an agent writes to its hook's standard input. */
export type HookEvent = Record<string, unknown>;

export interface HookMode {
  /** Allowed calls skip the agent's own prompts. */
  unattended: boolean;
  /** The agent runs this copy of the hook in the background, to be woken by it. */
  listens?: boolean;
  /** Set for an HTTP hook, which does not run on the agent's machine. */
  workspace?: Workspace;
}

/** What the hook must do for an event. Keys tie the events of one tool use together (see state.ts). */
export type Step =
  | CallStep
  | PromptStep
  /** The person has answered a prompt, and the agent says so. */
  | { type: "answered"; use: ToolUse; isYes: boolean }
  | OutcomeStep
  /** A turn or session has ended, so no outcome will come for keys with this prefix. */
  | { type: "end"; keyPrefix: string; session?: SessionStep }
  | SessionStep;

export interface SessionStep extends Pick<SessionReport, "id" | "state"> {
  type: "session";
  workspace?: Workspace;
  /** The last thing that the agent said. */
  message?: string;
  /** The hook may wait for news, and can then wake the session. */
  listens?: boolean;
}

/** What the events of one tool use have in common. */
export interface ToolUse {
  /** The start of the keys that last as long as its turn. */
  prefix: string;
  /** Not every event has one. */
  id?: string;
  tool: string;
  input: object;
}

/** Set if a person is at the session, and the agent can show a dialog while the hook waits for the desk. */
export interface Terminal {
  /** Whether nothing but the person and this hook could answer a dialog. */
  isOnlyForPerson(): Promise<boolean>;
  isShown(): Promise<boolean>;
  /** Returns a function that looks for signs of the person's answer. */
  watch(toolUse?: string): () => "yes" | "no" | undefined;
}

/** The agent is about to show a permission prompt or a question. */
export interface PromptStep {
  type: "prompt";
  use: ToolUse;
  /** The call's `promptKey`. */
  key?: string;
  /** Missing if the prompt cannot go to the desk. */
  call?: CallStep;
  terminal?: Terminal;
}

export interface OutcomeStep {
  type: "outcome";
  key?: string;
  use?: ToolUse;
  /** For a tool that asks questions: what the person answered to each. */
  answers?: (string | undefined)[];
  /** The event does not show that the call ran: the agent or its person may have refused it. */
  mayBeRefusal?: boolean;
  /** Missing if the agent does not know how the call ended. */
  outcome?: Outcome;
  /** What a shell command printed. `hasFailed` is missing if the agent does not say. */
  printed?: { text: string; hasFailed?: boolean };
  /** The command was started in the background, and may not have reached the sandbox's runner yet. */
  isStillRunning?: boolean;
}

export interface ShellCommand {
  command: string;
  cwd: string;
  /** The folder that the agent was started in. */
  project: string;
  /** How this command gets to the sandbox's runner. Undefined if it cannot. */
  route?(runner: string, plan: Plan): Route | undefined;
}

export interface Route {
  /** The name under which the runner will look for the ticket. */
  ticket: string;
  /** Missing if the agent starts the runner by itself. */
  rewrite?(command: string): string;
  /** Shell variables for the agent's own copy of the runner. */
  variables?: Record<string, string>;
  /** For an agent that rereads and writes its settings while it runs: their folder in the project. */
  settingsFolder?: string;
  /** The user has told the agent to change nothing. */
  isReadOnly?: boolean;
}

export interface CallStep {
  type: "call";
  call: CallRequest;
  /** The key that the call's outcome event will have, given the input that runs. */
  outcomeKey(input?: object): string | undefined;
  /** The key of the permission prompt that follows, if the agent asks about it in a separate event. */
  promptKey?: string;
  /** Replaces the model's input, where the agent might interpret that differently from the desk. */
  input?: object;
  /** Returns the tool's input with an approver's edits, or throws. Missing if the call takes no edits. */
  applyEdits?: (edits: Edit[]) => object;
  use?: ToolUse;
  terminal?: Terminal;
  questions?: Questions;
  shell?: ShellCommand;
}

/** The questions that a tool would ask the person at the terminal. */
export interface Questions {
  all: Question[];
  /** If set, a person's approval of the call answers them, and the tool runs with this input. */
  approvedInput?: object;
  /** Returns the tool's input with the answers in it, or a sentence that refuses the call. */
  answered(answers: { choice?: string; note?: string }[]): object | string;
}

export interface Reply {
  /**
   * With `pass`, the agent's own permission rules decide, and with `ask` the person at the terminal.
   * The last three are text for the model: beside other input, to go on with a turn, or to start one.
   */
  type: "allow" | "deny" | "pass" | "ask" | "context" | "continue" | "wake";
  text: string;
  /** With a deny: text for the person at the terminal. */
  notice?: string;
  /** With an allow: the input to run in place of the model's. The model must then be shown `text`. */
  input?: object;
  /** The input with its command rewritten for the sandbox. It outranks `input`, and the model need not be told. */
  confined?: object;
  /** The name of the command's ticket for the sandbox. */
  ticket?: string;
  /** With an allow: what the approver changed or wrote, for the model. */
  note?: string;
}

/** A folder that an agent is started in. */
export interface Place {
  folder: string;
  /** The root of its git checkout, if it is in one. */
  top?: string;
  /** The root of that repository's main checkout. A bare repository has none. */
  main?: string;
}

/** The command that the agent runs, or the address that it posts to, before each tool call. */
export type Handler =
  | { command: string }
  | {
      url: string;
      headers?: Record<string, string>;
      /** Runs as a session begins, to start a stopped desk. */
      startCommand?: string;
    };

/** A hook that was found in a settings file. */
export interface Installation {
  file: string;
  text: string;
  /** It was installed with `--user`, for every project. */
  isUsers: boolean;
  handler: Handler;
}

/** Edits to the text of an agent's settings file. `file` is only for error messages. */
export interface SettingsEditor {
  handlersIn(text: string): Handler[];
  withHook(file: string, text: string, command: string, waitMs: number): string;
  /** Adds the hook that the settings text `source` has. */
  withCopy(file: string, text: string, source: string): string;
  /** Returns "" if the file should be deleted. */
  withoutHook(file: string, text: string): string;
}

export interface Installer extends SettingsEditor {
  /** The settings file, relative to a project. */
  projectFile: string;
  /** The settings file that applies to every project. */
  userFile(): string;
  /** The files besides `userFile` that the agent takes hooks from when it is started at `place`. */
  filesRead(place: Place): string[];
  /** Top-level settings that the hook needs. Uninstalling restores their earlier values. */
  requiredSettings?: Record<string, boolean>;
  /** The setting, as a dot path, through which the agent starts the sandbox's runner by itself. */
  runnerSetting?: { key: string; value(): string };
  /** Other files that the agent needs to start the runner, such as a rule that spares it a prompt. */
  runnerFiles?(runner: string): { file: string; text: string }[];
  /** The environment variable in which the agent passes the project's folder to a hook. */
  projectVariable?: string;
  /** Throws if the installed agent would run a tool when the request fails. */
  withHttpHook?(
    file: string,
    text: string,
    endpoint: { url: string; token: string; startCommand?: string },
    waitMs: number,
  ): string;
  /** A sentence for each setting that disables the hook, with its fix. */
  disablingSettings(hook: Installation, place: Place): string[];
  /** What the person must still do before calls are gated, as far as files can tell. */
  stepsLeft(hook: Installation, place: Place): string[];
  /** Asks the agent itself whether it runs the hook. `desk doctor` prefers this to `stepsLeft`. */
  checkWithAgent?(name: string, hook: Installation): Promise<Check>;
}
