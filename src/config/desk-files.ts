// Which desk a command means, and where that desk keeps its files.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { userFolder } from "./user-folder.ts";

export const TEAM_FILE = "desk.yaml";
const DATA_FOLDER = ".desk";
/** A desk in a project's folder uses this file, since `.env` belongs to the project. */
export const SEPARATE_ENV_FILE = "desk.env";

/** The user's config folder is often a link into their dotfiles. */
function withRealFolder(file: string): string {
  const folder = dirname(file);
  return existsSync(folder) ? join(realpathSync(folder), basename(file)) : file;
}

export const hasDeskHere = () =>
  existsSync(TEAM_FILE) || existsSync(DATA_FOLDER);

export function deskFiles(env: NodeJS.ProcessEnv) {
  const own = withRealFolder(join(userFolder("config", env), TEAM_FILE));
  const chosen = resolve(
    env.DESK_CONFIG?.trim() || (hasDeskHere() ? TEAM_FILE : own),
  );
  const beside = (name: string) => join(dirname(chosen), name);
  // A desk that was made in the config folder with DESK_CONFIG keeps its data there.
  const isUsersOwn =
    withRealFolder(chosen) === own && !existsSync(beside(DATA_FOLDER));
  return {
    /** It need not exist unless DESK_CONFIG names it. */
    teamFile: isUsersOwn ? own : chosen,
    envFile: [beside(SEPARATE_ENV_FILE)].find(existsSync) ?? beside(".env"),
    /** Where its data is, unless DESK_DATA says otherwise. */
    dataDir: isUsersOwn
      ? join(userFolder("state", env), "data")
      : beside(DATA_FOLDER),
    /** It is the desk in the user's config folder, and not a project's. */
    isUsersOwn,
  };
}

/** A path as messages give it: relative inside the working folder, and absolute outside it. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") ? resolve(path) : near;
}
