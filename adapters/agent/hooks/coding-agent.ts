import type { Call } from "../../../src/calls/call.ts";
import type { Edit } from "../../../src/calls/edit.ts";
import type { CallRequest } from "../client/ask.ts";

/** What an agent writes to its hook's standard input. Agents add fields freely. */
export type HookEvent = Record<string, unknown>;

/** What an event means. `use` is the same before and after one use of a tool. */
export type Step =
  | {
      type: "call";
      use?: string;
      call: CallRequest;
      /** The tool's input with edits made, where the agent can run another. It throws if one cannot be made. */
      edited?: (edits: Edit[]) => object;
    }
  | { type: "outcome"; use?: string; ok: boolean; detail?: string }
  | { type: "start" };

export interface Reply {
  type: "allow" | "deny" | "briefing";
  text: string;
  /** With an allow: the input to run in place of the model's. The model must be given `text`. */
  input?: object;
}

/** Edits to the text of the project's file that makes the agent run the hook. */
export interface Installer {
  FILE: string;
  withHook(file: string, text: string, command: string, waitMs: number): string;
  withoutHook(file: string, text: string): string;
  /** What the person must still do before anything is gated. */
  stepsLeft(file: string, text: string): string[];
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
  /** The shipped policy that `desk init` starts it with. */
  policy: string;
  /** Its call to read a file, which any policy fit for coding allows. */
  fileRead(path: string): Pick<Call, "connector" | "action" | "args">;
  /** Nothing for an event that is no matter for the desk. Throws when in doubt. */
  stepOf(event: HookEvent): Step | undefined;
  /** The JSON for standard output, if any. */
  outputOf(reply: Reply, event: HookEvent): object | undefined;
  /** Imports the folder's settings.ts, which stays out of the hook's bundle. */
  installer(): Promise<Installer>;
  /** Imports the folder's transcript.ts, which stays out of it too. */
  transcripts?(): Promise<TranscriptReader>;
}
