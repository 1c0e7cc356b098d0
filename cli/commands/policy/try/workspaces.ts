// Works out the workspace that the hook would have sent with a past call. A folder that is still on
// this machine is read as the hook reads it. For any other, the transcript's own paths must do.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import type {
  PastCall,
  SessionReader,
} from "../../../../adapters/agent/hooks/session.ts";
import { sandboxedFor } from "../../../../adapters/agent/hooks/shell-call.ts";
import {
  withRepository,
  workspaceAt,
} from "../../../../adapters/agent/workspace.ts";
import {
  type Call,
  MAX_WORKTREES,
  type Workspace,
} from "../../../../src/calls/call.ts";
import {
  contextOf,
  type EffectSettings,
} from "../../../../src/effects/context.ts";
import { readLine } from "../../../../src/effects/effects.ts";
import { checkoutOf } from "../../../../src/effects/place.ts";
import { planOf } from "../../../../src/effects/plan.ts";
import { innermost, isWithin } from "../../../../src/input/paths.ts";

const HOME =
  /^(?:\/(?:home|Users)\/[^/]+|\/root|\w:\\Users\\[^\\]+)(?=[/\\]|$)/;
/** Worktrees kept inside their main checkout: `shop/.worktrees/fix` or `shop/.tool/worktrees/fix`. */
const IN_MAIN = /^(.+?)\/\.(?:[\w-]+\/)?worktrees\/[^/]/;
/** Worktrees kept under their repository's name: `worktrees/shop/fix`, `worktrees/1f3a/shop` or `shop-worktrees/fix`. */
const UNDER_NAME =
  /\/\.?worktrees\/(?:[\da-f]{4}\/([^/]+)$|([^/]+)\/[^/])|\/([^/]+)[.-]worktrees\/[^/]/;

interface Session {
  /** A `cd` into a subfolder does not change the project. */
  roots: string[];
  agentFolder?: string;
  /** The branch that the session last checked out in each checkout, for a transcript that names none. */
  branches: Map<string, string | undefined>;
}

/** Takes calls in order, and remembers the checkouts and folders that they have shown. */
export class PastWorkspaces {
  readonly #settings: EffectSettings;
  readonly #isSandboxed: boolean;
  readonly #sessions = new Map<string, Session>();
  /** The checkouts of each repository, in one list that they share. The first stands for the repository. */
  readonly #checkouts = new Map<string, string[]>();
  /** The same lists, by home folder and repository's name. */
  readonly #named = new Map<string, string[]>();

  constructor(settings: EffectSettings, isSandboxed = false) {
    this.#settings = settings;
    this.#isSandboxed = isSandboxed;
  }

  /** What a call's own workspace says is kept. */
  complete(
    call: Call,
    past: Omit<PastCall, "event">,
    file: string,
    reader?: SessionReader,
  ): Call {
    const session: Session = this.#sessions.get(past.session) ?? {
      roots: [],
      branches: new Map(),
    };
    this.#sessions.set(past.session, session);
    const given = call.workspace ?? this.#workspaceAt(past, session);
    if (!given) return call;
    session.agentFolder ??= agentFolderIn(call, given, file, reader);
    const workspace: Workspace = {
      agent_folder: session.agentFolder,
      ...this.#withRepository(given, call.args.cwd),
    };
    workspace.branch ??= session.branches.get(workspace.root);
    const whole = { ...call, workspace };
    const { command } = call.args;
    if (typeof command !== "string" || !reader?.shells.includes(call.action))
      return whole;
    this.#noteAddedWorktrees(command, whole);
    this.#noteBranches(command, whole, session);
    if (this.#isSandboxed) {
      const plan = planOf(command, contextOf(whole, this.#settings));
      workspace.sandboxed = sandboxedFor(command, plan);
    }
    return whole;
  }

  #workspaceAt({ cwd, branch }: Omit<PastCall, "event">, { roots }: Session) {
    if (!cwd) return undefined;
    const slashed = (path: string) => path.replaceAll("\\", "/");
    let root = roots.find((one) => isWithin(slashed(cwd), slashed(one)));
    root ??= existsSync(cwd) ? workspaceAt(cwd).root : cwd;
    if (!roots.includes(root)) roots.push(root);
    return { root, home: HOME.exec(cwd)?.[0] ?? homedir(), branch };
  }

  /** Like the hook, this follows a command into another worktree. */
  #withRepository(given: Workspace, cwd: unknown): Workspace {
    if (given.repository || given.worktrees) return given;
    const all = this.#checkoutsOf(given);
    const folder = typeof cwd === "string" ? cwd : given.root;
    // A transcript may show the main checkout only as the folder of a command.
    const named = this.#named.get(`${given.home} ${posix.basename(folder)}`);
    if (
      named === all &&
      !innermost(all, folder) &&
      repositoryNameIn(given.root)
    )
      this.#add(all, folder);
    const root = innermost(all, folder) ?? given.root;
    const worktrees = all.filter((one) => one !== root).slice(-MAX_WORKTREES);
    const branch = root === given.root ? given.branch : undefined;
    return { ...given, root, branch, repository: all[0], worktrees };
  }

  #add(checkouts: string[], folder: string): void {
    if (!checkouts.includes(folder)) checkouts.push(folder);
    this.#checkouts.set(folder, checkouts);
  }

  #checkoutsOf({ root, home }: Workspace): string[] {
    const known = this.#checkouts.get(root);
    if (known) return known;
    const { repository, worktrees = [] } = withRepository({ root, home });
    const inferred = IN_MAIN.exec(root)?.[1];
    const main = repository ?? (inferred === home ? undefined : inferred);
    const name = repositoryNameIn(root) ?? posix.basename(root);
    const key = `${home} ${name}`;
    const namesake = this.#named.get(key);
    // Two folders of one name are separate clones, unless one of them is known for a worktree.
    const isJoined =
      namesake && (repositoryNameIn(root) || namesake.every(repositoryNameIn));
    let checkouts = isJoined ? namesake : [];
    if (main && main !== root)
      checkouts = this.#checkoutsOf({ root: main, home });
    else if (!namesake) this.#named.set(key, checkouts);
    for (const folder of [root, ...worktrees]) this.#add(checkouts, folder);
    return checkouts;
  }

  #noteBranches(text: string, call: Call, { branches }: Session): void {
    if (!/\b(?:checkout|switch|branch|rebase)\b/.test(text)) return;
    const context = contextOf(call, this.#settings);
    for (const { cwd, branch } of readLine(text, context).line.checkouts) {
      const top = checkoutOf(cwd, context);
      if (top) branches.set(top, branch);
    }
  }

  #noteAddedWorktrees(text: string, call: Call): void {
    if (!call.workspace || !/worktree\s+add/.test(text)) return;
    const checkouts = this.#checkoutsOf(call.workspace);
    const { line } = readLine(text, contextOf(call, this.#settings));
    for (const command of line.commands) {
      const words = command.words.map((word) => word.text);
      const path = words
        .slice(words.indexOf("add") + 1)
        .find(
          (word, at, all) =>
            !/^-/.test(word) && !/^-b$/i.test(`${all[at - 1]}`),
        );
      const isOurs = innermost(checkouts, command.location.cwd);
      if (!path || !isOurs || !words.join(" ").includes(" worktree add "))
        continue;
      const folder = command.pathOf(path);
      if (!isWithin(call.workspace.home ?? "/", folder))
        this.#add(checkouts, folder);
    }
  }
}

/** The name of the repository, if the folder's path shows it to be a worktree. */
function repositoryNameIn(folder: string): string | undefined {
  return UNDER_NAME.exec(folder)?.slice(1).find(Boolean);
}

/** From where the transcript lies, or from a path of the call that only the agent's own folder has. */
function agentFolderIn(
  { args }: Call,
  { home = "" }: Workspace,
  file: string,
  reader?: SessionReader,
): string | undefined {
  const own = home === homedir() ? [resolve(file)] : [];
  return [...own, ...Object.values(args)]
    .filter((path) => typeof path === "string" && /^\/\S{1,4096}$/.test(path))
    .map((path) => reader?.folderInPath?.exec(`${path}`)?.[0])
    .find(Boolean);
}
