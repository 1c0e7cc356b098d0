import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type {
  CodingAgent,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { textOf } from "../../../adapters/agent/hooks/hooks-file.ts";
import {
  credentialsFile,
  credentialsFiles,
  readCredentials,
} from "./credentials.ts";
import { realPath } from "./git.ts";
import { type Project, placesWithHook, projectAt } from "./project.ts";

/** What an install or uninstall acts on, as it is before any change. */
export interface Scope {
  agent: CodingAgent;
  installer: Installer;
  /** Missing with `--user`. */
  project?: Project;
  /** The settings file for the hook. */
  file: string;
  /** The credentials file for the hook. */
  credentials: string;
  /** The project's folders that have a hook. */
  places: Place[];
  /** Their settings files, apart from `file`. */
  copies: string[];
  /** The credentials files of those hooks. */
  oldCredentials: string[];
}

export async function scopeOf(
  agent: CodingAgent,
  isUsers = false,
): Promise<Scope> {
  const installer = await agent.installer();
  const project = isUsers ? undefined : projectAt(process.cwd());
  const fileIn = (folder: string) => join(folder, installer.projectFile);
  const file = project ? fileIn(project.root) : installer.userFile();
  const credentials = credentialsFile(agent, project?.id);
  const places = project ? placesWithHook(installer, project) : [];
  const copies = places
    .map(({ folder }) => fileIn(folder))
    .filter((copy) => realPath(copy) !== realPath(file));

  // The settings may name another folder's credentials. Those are this project's if that folder is
  // gone, so that the project was moved. If it was copied, they still belong to the original.
  function isFromBeforeMove(candidate: string) {
    const folder = readCredentials(candidate).project;
    return (
      folder &&
      !existsSync(folder) &&
      textOf(file).includes(basename(candidate))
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
    file,
    credentials,
    places,
    copies,
    oldCredentials,
  };
}
