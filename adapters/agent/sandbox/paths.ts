// Finds the real files behind the paths of the sandbox's rules.
import { userFolder } from "../../../src/config/user-folder.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, dirname, isAbsolute, join, resolve } =
  process.getBuiltinModule("node:path");

/** Where the sandbox keeps its own files. Commands can read only what is under `shared`. */
export function sandboxFolder(...names: string[]): string {
  return join(userFolder("state"), "sandbox", ...names);
}

export function entriesIn(folder: string) {
  try {
    // Most folders asked about are missing, and an exception is slow.
    if (!fs.existsSync(folder)) return [];
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The text of a regular file. Reading a named pipe that a command left there would never end. */
export function textOfFile(path: string): string {
  try {
    return fs.statSync(path).isFile() ? fs.readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

function matching(pattern: string): string[] {
  if (!pattern.includes("*")) return [pattern];
  const source = basename(pattern).replace(/[^\w*]/g, "\\$&");
  const name = new RegExp(`^${source.replaceAll("*", ".*")}$`);
  return entriesIn(dirname(pattern))
    .filter((entry) => name.test(entry.name))
    .map((entry) => join(dirname(pattern), entry.name));
}

/** A variable may hold several paths, as KUBECONFIG does, or a socket's address. */
function pathsInVariable(name: string): string[] {
  const value = process.env[name] ?? "";
  return value
    .replace(/^unix:\/\//, "")
    .split(":")
    .filter(isAbsolute);
}

/** The absolute paths that these rules name. A relative one is taken from each of `folders`. */
export function expand(rules: string[], home: string, folders: string[] = []) {
  return rules
    .map((rule) => rule.replace("$UID", `${process.getuid?.()}`))
    .flatMap((rule) => {
      const [, start = "", rest = ""] = /^(~|\$\w+|)(.*)$/s.exec(rule) ?? [];
      if (start === "~") return resolve(home + rest);
      if (start)
        return pathsInVariable(start.slice(1)).map((one) =>
          resolve(one + rest),
        );
      if (isAbsolute(rest)) return resolve(rest);
      return folders.map((folder) => resolve(folder, rest));
    })
    .flatMap(matching);
}

/** The first program of this name in the folders. */
export function findProgram(name: string, folders: string[]) {
  return folders
    .map((folder) => join(folder, name))
    .find((path) => fs.existsSync(path));
}

export const foldersOnPath = () => pathsInVariable("PATH");
