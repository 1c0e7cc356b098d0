// What every part of a hook's answer is given.
import type { AskOptions } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import type { CodingAgent, HookMode, Reply } from "./coding-agent.ts";
import type { LocalSetup } from "./shell-call.ts";
import type { HookState } from "./state.ts";

export interface HookOptions
  extends HookMode,
    Omit<AskOptions, "onPending" | "hold"> {
  agent: CodingAgent;
  connection: Connection;
  state: HookState;
  local?: LocalSetup;
  /** The command that runs this hook again. Missing for an HTTP hook. */
  self?: string[];
  /** Called as a long wait begins. From then on `signal` must stop the hook. `hold` is withdrawn if it is killed. */
  onWait?: (hold?: string) => void;
}

export function reply(
  type: Reply["type"],
  text: string,
  input?: object,
): Reply {
  return { type, text: `Decision Desk: ${text}`, input };
}
