import type { Call, Workspace } from "../calls/call.ts";
import { wordList } from "../input/catalogue.ts";
import type { Json } from "../input/json.ts";
import type { Catalogue } from "./catalogue/entry.ts";

/** What a path is resolved against. With no workspace, no path counts as inside the project. */
export interface PathContext {
  /** Defaults to the workspace's root. */
  cwd?: string | undefined;
  workspace?: Workspace | undefined;
}

/** Everything that a call's effects depend on, apart from its own text. */
export interface CallContext extends PathContext {
  /** Defaults to the shipped catalogue. */
  catalogue?: Catalogue | undefined;
  /** Branch names, in which `*` stands for any text. Defaults to `PROTECTED_BRANCHES`. */
  protectedBranches?: readonly string[] | undefined;
  /** The text runs on another machine, where less can be deleted without harm. */
  isRemote?: boolean;
}

/** A policy file's `programs`, `wrappers` and `protected_branches`. */
export interface EffectSettings
  extends Pick<CallContext, "catalogue" | "protectedBranches"> {
  /** The policy's own programs, and the line on which they start. */
  own?: { programs: Catalogue; line: number };
  /** `programs` and `wrappers` as they are written in the file. */
  written: { programs: Json; wrappers: string[] };
  /** Changes whenever one of the three settings does. */
  hash: string;
}

export function contextOf(call: Call, settings: EffectSettings): CallContext {
  const { cwd } = call.args;
  return {
    cwd: typeof cwd === "string" ? cwd : undefined,
    workspace: call.workspace,
    catalogue: settings.catalogue,
    protectedBranches: settings.protectedBranches,
  };
}

export const PROTECTED_BRANCHES = wordList("git.protected-branches").words;
