// An agent's own file tools are not in the sandbox, and a command can leave a link to any file.
// So the hook tells the desk where each path of a call really leads.

import type { Workspace } from "../../../src/calls/call.ts";
import { isWithin, realPath } from "../../../src/input/paths.ts";

const { join, relative, resolve } = process.getBuiltinModule("node:path");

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

export function linksIn(args: object, { root, home = root }: Workspace) {
  const { cwd = root } = args as { cwd?: string };
  /** The root and the home folder may be links themselves, and the desk knows them by those names. */
  function asKnown(real: string): string {
    const top = [root, home].find((one) => isWithin(real, realPath(one)));
    return top ? join(top, relative(realPath(top), real)) : real;
  }
  const links = pathsIn(args)
    .filter((path) => path.length < 4096 && !path.includes("\0"))
    .map((path) => resolve(root, `${cwd}`, path.replace(/^~(?=\/|$)/, home)))
    .map((path) => [path, asKnown(realPath(path))] as const)
    .filter(([path, real]) => path !== real);
  return links.length > 0 ? Object.fromEntries(links) : undefined;
}
