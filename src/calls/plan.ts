// A plan is what a hook must know about a shell command before it asks: what to save, what to show,
// and how to confine it. The hook has no shell parser or catalogue, so the desk works this out.

/** Written in front of a command, this asks a person to let it out of the sandbox. */
export const LEAVE_SANDBOX = "DESK_SANDBOX=off";

export function asksToLeaveSandbox(command: unknown): boolean {
  return typeof command === "string" && /^\s*DESK_SANDBOX=off\s/.test(command);
}

/** Something in the workspace that a command would delete or overwrite. */
export interface Loss {
  /** Absolute. */
  path: string;
  isGlob?: boolean;
  /**
   * Git's own commands leave ignored files alone, so they reach only the `unignored` ones, and their
   * path is a pathspec. With `file`, nothing is lost if the path is a folder.
   */
  reach: "all" | "unignored" | "file";
}

/** A file whose text a command would run: a script, or the file that defines tasks. */
export interface ScriptFile {
  path: string;
  /** The words that may name one. */
  tasks?: string[];
}

/**
 * - `closed`: for what runs unasked.
 * - `checkout`: the same, but git may write the project's guarded files, such as a tracked `.envrc`.
 * - `credentials`: that, with the user's credentials and git's settings.
 * - `open`: after a yes. Only the desk's own files stay closed.
 */
export type Level = "closed" | "checkout" | "credentials" | "open";

/** A command of the line that cannot work in the closed sandbox, and runs none of the project's code. */
export interface DelegatedCommand {
  /** Its program and subcommand, such as `git fetch`. */
  name: string;
  effects: string[];
  /** Set for a command that changes something elsewhere, if all its words are known. */
  words?: string[];
  /** What it acts on, if it shares or ships. A script that repeats it must keep to that. */
  target?: Record<string, string>;
  /** For ssh, scp and rsync: the local files that it sends, and whether it is given input. */
  host?: { sends: string[]; takesInput: boolean };
  level: Level;
}

/** What one refspec of a `git push` would send. */
export interface PlannedPush {
  /** Absent if it is not known which repository git would use. */
  cwd?: string;
  remote?: string;
  /** The revision that is sent. Absent if there may be several, or if it is not known. */
  source?: string;
  /** The remote's branch. */
  branch?: string;
  /** The command names nothing to send, so git's settings decide. */
  isDefault?: true;
  /** An earlier command of the line that commits or moves a branch. */
  after?: string;
}

export interface Plan {
  /** For the list of checkpoints. */
  maskedCommand: string;
  changesWorkspace: boolean;
  /** The other worktrees and granted folders that it may change. */
  changedFolders: string[];
  /** The other checkouts that it works in. It runs unasked only if a grant or a rule covers them. */
  granted?: string[];
  /** The paths whose checkouts, and links, decide what its targets are. */
  elsewhere?: string[];
  /** The files and variables, as under a policy's `sandbox.read`, that its jobs need to sign in. */
  needs?: string[];
  losses: Loss[];
  /** A regular expression for the paths, from the workspace's root, that a build recreates. */
  buildOutput: string;
  scripts: ScriptFile[];
  /** The words of each command, as far as they are known. */
  commands: string[][];
  /** How it looks for processes to stop: `port 3000`, `name node`, or `line node app.js` for `pkill -f`. */
  processSearches?: string[];
  runsUnseenCode: boolean;
  /** It runs no unseen code, and its effects go beyond the workspace. */
  isOutward: boolean;
  /** It cannot work in any sandbox, as with `sudo`. */
  isPrivileged: boolean;
  delegated: DelegatedCommand[];
  pushes: PlannedPush[];
  /** The folders of the agent's own notes that it changes. */
  notes: string[];
}

/** Paths are written as in policies/catalogue/sandbox.yaml, with their braces expanded. */
export interface SandboxRules {
  temp: string[];
  writable: string[];
  /** For each program, the caches to create if it is installed. */
  caches: Record<string, string[]>;
  guarded: string[];
  gate: string[];
  hidden: string[];
  filtered: string[];
  /** The policy's own `hide`, which outranks its `read`. */
  alsoHidden: string[];
  /** The policy's exceptions to `guarded`. */
  opened: string[];
  /** The policy's exceptions to `hidden`, and to the search for credentials. */
  readable: string[];
  /** The desk's own files, which nothing opens. */
  desk: { hidden: string[]; readOnly: string[]; variables: string[] };
  /** The names of the variables to remove, among those that the hook listed. */
  secretVariables: string[];
  /** The variables that the policy hides or keeps, whatever they look like. */
  hiddenVariables: string[];
  keptVariables: string[];
  /** The sources of regular expressions. */
  patterns: Record<
    | "credentialFile"
    | "otherFile"
    | "token"
    | "socket"
    | "unsearched"
    | "passedVariable"
    | "configuringVariable",
    string
  >;
}
