import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../../adapters/agent/hooks/coding-agent.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { git } from "./git.ts";

/** A git repository with all its worktrees, or else one folder. */
export interface Project {
  /** The same from each worktree: the main checkout, or the bare repository. */
  id: string;
  /** The top folder of each worktree, the main checkout first. */
  tops: string[];
  /** The folder that it was found from. */
  here: Place;
}

const isCheckout = (folder: string) => existsSync(join(folder, ".git"));

export function projectAt(folder: string): Project {
  const { root: top, home } = workspaceAt(folder);
  if (top === home || !isCheckout(top))
    return { id: folder, tops: [folder], here: { folder } };
  const { output } = git(top, "worktree", "list", "--porcelain");
  const listed: string[] = output.match(/(?<=^worktree ).+/gm) ?? [];
  const [id = top] = listed;
  const tops = [...new Set([...listed.filter(isCheckout), top])];
  const main = isCheckout(id) ? id : undefined;
  return { id, tops, here: { folder, top, main } };
}

/** The top of each of the project's worktrees, as a place to start an agent. */
export function topsOf({ tops, here }: Project): Place[] {
  if (!here.top) return [here];
  return tops.map((top) => ({ folder: top, top, main: here.main }));
}
