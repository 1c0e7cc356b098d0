import type { Call, Workspace } from "../../../src/calls/call.ts";
import type { Edit } from "../../../src/calls/edit.ts";
import type { Check } from "../../../src/config/check.ts";
import type { CallRequest } from "../client/ask.ts";
import type { Outcome } from "../client/holds.ts";
import type { Question } from "../client/question.ts";

/** What an agent writes to its hook's standard input. Agents add fields freely. */
export type HookEvent = Record<string, unknown>;

/** How the hook was set up. */
export interface Setting {
  /** Nobody is at the terminal, so allowed calls skip the agent's own prompts. */
  unattended: boolean;
  /** Given where the hook does not run on the agent's machine. */
  workspace?: Workspace;
}

/** What a tool would put to the person at the terminal. */
export interface Dialog {
  questions: Question[];
  /** A person's yes to the call itself answers it, with this input. */
  approved?: object;
  /** The input that carries the answers, or the words that refuse the call. */
  answered(answers: { choice?: string; note?: string }[]): object | string;
}

export interface CallStep {
  type: "call";
  call: CallRequest;
  /** Names this use of the tool as its outcome will, given any edited input. */
  use(input?: object): string | undefined;
  /** Names the prompt that the agent will show next, where only another event can waive it. */
  prompt?: string;
  /** Runs in place of the model's input, which the agent might read otherwise than the desk did. */
  input?: object;
  /** The tool's input with edits made, where the agent can run another. It throws if one cannot be made. */
  edited?: (edits: Edit[]) => object;
  dialog?: Dialog;
}

/** What an event means. */
export type Step =
  | CallStep
  | { type: "prompt"; prompt: string }
  /** With no `outcome`, the agent itself did not hear how the call ended. */
  | { type: "outcome"; use?: string; outcome?: Outcome }
  /** No outcome will come for the uses whose names start with `uses`, so theirs stay unknown. */
  | { type: "end"; uses: string }
  | { type: "start"; workspace?: Workspace };

export interface Reply {
  type: "allow" | "deny" | "briefing";
  text: string;
  /** With an allow: the input to run in place of the model's. The model must be given `text`. */
  input?: object;
  /** With an allow: what the approver changed or wrote, for the model. */
  note?: string;
}

/** A folder that an agent is started in. */
export interface Place {
  folder: string;
  /** The top of its git checkout, if it is in one. */
  top?: string;
  /** The top of that repository's main checkout. A bare repository has none. */
  main?: string;
}

/** What the agent runs, or where it posts, before each tool call. */
export type Gate =
  | { command: string }
  | {
      url: string;
      headers?: Record<string, string>;
      /** The command that runs as a session begins, and starts a stopped desk. */
      starter?: string;
    };

/** A hook that is in place. */
export interface Installation {
  file: string;
  text: string;
  /** For every project of this user. */
  isUsers: boolean;
  gate: Gate;
}

/** The desk's route for an agent's events, and the token to show there. */
export interface Endpoint {
  url: string;
  token: string;
  /** The hook as a command, to run as a session starts, where it can start a stopped desk. */
  command?: string;
}

/** Edits to the text of the file that makes the agent run the hook. */
export interface Installer {
  /** The project's file. */
  FILE: string;
  /** The file that serves every project. */
  userFile(): string;
  /** The other files that the agent takes hooks from, when it is started there. */
  filesRead(place: Place): string[];
  /** Top-level settings that the gate needs. Uninstalling puts back what they were. */
  SETTINGS?: Record<string, boolean>;
  /** The variable in which the agent gives a hook the project's folder. */
  PROJECT_VARIABLE?: string;
  gatesIn(text: string): Gate[];
  /** The event before a harmless call. */
  testEvent(folder: string): HookEvent;
  withHook(file: string, text: string, command: string, waitMs: number): string;
  /** Refuses if the installed agent would run a tool when the request fails. */
  withHttpHook?(
    file: string,
    text: string,
    endpoint: Endpoint,
    waitMs: number,
  ): string;
  /** With the hook that the text `source` has. */
  withCopy(file: string, text: string, source: string): string;
  /** Empty if the file has nothing else to do. */
  withoutHook(file: string, text: string): string;
  /** Each setting that keeps the hook from seeing calls, with its fix. */
  switchesOff(hook: Installation, place: Place): string[];
  /** What the person must still do before anything is gated, as far as files tell. */
  stepsLeft(hook: Installation, place: Place): string[];
  /** Asks the agent itself, where it can skip a hook in silence. It takes the place of `stepsLeft`. */
  examine?(name: string, installation: Installation): Promise<Check>;
}

/** A call in a transcript, as the hook would have sent it. */
export interface PastCall {
  call: Omit<Call, "agent">;
  session: string;
  at?: number;
}

/** Takes a transcript's lines in order. Nothing for a line that is not in this agent's format. */
export type TranscriptReader = (
  line: Record<string, unknown>,
  file: string,
) => PastCall[] | undefined;

export interface CodingAgent {
  /** As in `desk hook NAME`. Installed hooks and their credentials depend on it. */
  name: string;
  title: string;
  initFlag: string;
  /** Its call to read a file, which any policy fit for coding allows. */
  fileRead(path: string): Pick<Call, "connector" | "action" | "args">;
  /** Nothing for an event that is no matter for the desk. Throws when in doubt. */
  stepOf(event: HookEvent, setting: Setting): Step | undefined;
  /** The JSON for standard output, if any. */
  outputOf(reply: Reply, event: HookEvent): object | undefined;
  /** Imports the folder's settings.ts, which stays out of the hook's bundle. */
  installer(): Promise<Installer>;
  /** Imports the folder's transcript.ts, which stays out of it too. */
  transcripts?(): Promise<TranscriptReader>;
}
