import type { JsonObject } from "../input/json.ts";

export type Args = JsonObject;

export const RISKS = ["read", "write", "destructive"] as const;
export type Risk = (typeof RISKS)[number];

export const MAX_WORKTREES = 500;

/** Where the agent works, as reported by its process and its git checkout. */
export interface Workspace {
  root: string;
  home?: string;
  /** Absent if it is not known for sure. */
  branch?: string;
  /** The same in every worktree: the main checkout, or the git folder if there is none. */
  repository?: string;
  /** The repository's other checkouts. */
  worktrees?: string[];
  /** Where each remote is pushed to, without credentials. Several addresses are joined by spaces. */
  remotes?: Record<string, string>;
  /** The remote that `git push` uses on this branch if it is given none. */
  push_remote?: string;
  /** The names that the command pushes to, and that git may send as a tag or to another branch. */
  diverted_pushes?: string[];
  /** Where the agent keeps its settings, plans and memory. */
  agent_folder?: string;
  /** Those of the process ids in the command that the session's own commands started. */
  processes?: number[];
  /** Those of the plan's `processSearches` that find some processes, and only such ones. */
  process_searches?: string[];
  /** The hook will run this command in the sandbox. False if a yes would run it in none at all. */
  sandboxed?: boolean;
  /** Set if the hook takes checkpoints. `covers` has those of the plan's losses that could be put back. */
  checkpoint?: { covers: string[] };
  /** The tops of the checkouts of other repositories that the call works in. */
  checkouts?: string[];
  /** The real path of each file that the call names through a symbolic link. */
  links?: Record<string, string>;
  /** The scripts and tasks that a yes would let out of the sandbox. */
  scripts?: Script[];
  /** What each `git push` of a held command would send. */
  pushes?: Push[];
}

/** How many of a push's commits, and of its files, are named. */
export const MAX_LISTED = 8;

export interface Push {
  /** Changes whenever what would be sent does. An approval covers only this. */
  pin: string;
  /** The remote's branch. */
  branch?: string;
  /** An earlier command of the line, such as `git commit`, that will change what is sent. */
  after?: string;
  /** This and the rest are absent if they are not known. */
  commit?: string;
  count?: number;
  /** The newest first. */
  subjects?: string[];
  /** How many commits the remote's branch has that this one lacks. */
  behind?: number;
  stat?: LinesChanged & {
    files: number;
    largest: (LinesChanged & { path: string })[];
  };
}

interface LinesChanged {
  added: number;
  removed: number;
}

/** The name that people know a project by, which is the same in all its worktrees. */
export function projectOf({ root, repository = root }: Workspace): string {
  const folder = repository.replace(/[/\\]?\.(?:git|bare)$/, "");
  return folder.split(/[/\\]/).findLast(Boolean) ?? root;
}

export interface Script {
  name: string;
  /** Absent if the file is binary or too long to show. */
  text?: string;
  /** For a file that is not shown: a value that changes whenever the file does. */
  version?: string;
}

/** What an agent wants to do. */
export interface Call {
  agent: string;
  /** The person who started the work. Set only if the token or the queue vouches for them. */
  requester?: string;
  connector: string;
  action: string;
  account?: string;
  args: Args;
  risk?: Risk;
  workspace?: Workspace;
  /** Set if a coding agent's hook is asking about an MCP tool. See `isFromHook`. */
  hook?: true;
}

export function toolOf(call: Pick<Call, "connector" | "action">): string {
  return `${call.connector}.${call.action}`;
}

/** Who calls which tool: the fields that holds, grants and the API's JSON all copy from a call. */
export function namesOf(call: Omit<Call, "args">) {
  const { agent, requester, connector, action, account } = call;
  return { agent, requester, connector, action, account };
}
