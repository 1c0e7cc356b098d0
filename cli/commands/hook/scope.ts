import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { realPath } from "../../../src/input/paths.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import {
  credentialsFile,
  credentialsFiles,
  readCredentials,
} from "./credentials.ts";
import { placesWithHook, projectAt } from "./project.ts";

export type Scope = Awaited<ReturnType<typeof scopeOf>>;

/** What an install or uninstall acts on, as it is before any change. With `--user` there is no project. */
export async function scopeOf(agent: CodingAgent, isUsers = false) {
  const installer = await agent.installer();
  const project = isUsers ? undefined : projectAt(process.cwd());
  const fileIn = (folder: string) => join(folder, installer.projectFile);
  const file = project ? fileIn(project.root) : installer.userFile();
  const credentials = credentialsFile(agent, project?.id);
  const places = project ? placesWithHook(installer, project) : [];
  const copies = places
    .map(({ folder }) => fileIn(folder))
    .filter((copy) => realPath(copy) !== realPath(file));

  // The settings may name another folder's credentials. If that folder is gone, the project was
  // moved, and they are its own. If the project was copied, they still belong to the original.
  function isFromBeforeMove(candidate: string) {
    const folder = readCredentials(candidate).project;
    return (
      folder &&
      !existsSync(folder) &&
      textOrEmpty(file).includes(basename(candidate))
    );
  }
  const own = [
    credentials,
    ...places.map(({ folder }) => credentialsFile(agent, folder)),
  ];
  const oldCredentials = credentialsFiles(agent).filter(
    (one) => own.includes(one) || isFromBeforeMove(one),
  );
  return {
    agent,
    installer,
    project,
    /** The settings file for the hook. */
    file,
    /** The credentials file for the hook. */
    credentials,
    /** The project's folders that have a hook. */
    places,
    /** Their settings files, apart from `file`. */
    copies,
    /** The credentials files of those hooks. */
    oldCredentials,
  };
}
