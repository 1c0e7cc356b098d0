// An agent's own file tools are not in the sandbox, and a command can leave a link to any file.
// So the hook tells the desk where each path of a call really leads.

import type { Workspace } from "../../../src/calls/call.ts";
import { factsAbout } from "../checkouts.ts";

const { resolve } = process.getBuiltinModule("node:path");

const PATH_KEY = /(?:path|paths|source|destination)$/i;
const PATCH_HEADER = /\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)/gi;

function pathsIn(args: object): string[] {
  return Object.entries(args).flatMap(([key, value]) => {
    const texts = [value].flat().filter((one) => typeof one === "string");
    if (PATH_KEY.test(key)) return texts;
    if (!/command|patch/i.test(key)) return [];
    const headers = texts.flatMap((text) => [...text.matchAll(PATCH_HEADER)]);
    return headers.map(([, path = ""]) => path.trim());
  });
}

export function factsOfPathsIn(args: object, workspace: Workspace) {
  const { root, home = root } = workspace;
  const { cwd = root } = args as { cwd?: string };
  const paths = pathsIn(args)
    .filter((path) => path.length < 4096 && !path.includes("\0"))
    .map((path) => resolve(root, `${cwd}`, path.replace(/^~(?=\/|$)/, home)));
  return factsAbout(paths, workspace);
}
