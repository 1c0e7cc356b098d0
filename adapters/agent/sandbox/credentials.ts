// Finds the user's credentials: files in the home folder, sockets, and variables.
import type { SandboxRules } from "../../../src/calls/plan.ts";
import { objectIn } from "../../../src/input/json.ts";
import { MINUTE } from "../../../src/time/duration.ts";
import { writeWhole } from "../whole-file.ts";
import { entriesIn, sandboxFolder, textOfFile } from "./paths.ts";

const fs = process.getBuiltinModule("node:fs");
const { basename, join } = process.getBuiltinModule("node:path");

const SEARCH_DEPTH = 4;
const MAX_SEARCHED_FOLDERS = 3000;
/** Each costs a mount for every command. The nearest to the home folder come first. */
const MAX_FOUND = 150;
const SEARCH_TTL_MS = 5 * MINUTE;
/** macOS asks its user before it lets a program list one of these. */
const PROMPTING =
  process.platform === "darwin" ? ["Desktop", "Documents", "Downloads"] : [];

interface Search {
  at: number;
  /** What the home folder itself had in it. */
  names: string[];
  found: string[];
}

/** A bundle of certificates is a `.pem` file too, and TLS fails without it. */
const isCertificate = (path: string) =>
  path.endsWith(".pem") &&
  /^(?!.*PRIVATE KEY).*CERTIFICATE/s.test(textOfFile(path));

/** The test takes a path that starts with `/`, `~/` or `./`. */
export function credentialTest({ patterns }: SandboxRules) {
  const secret = new RegExp(patterns.credentialFile, "i");
  const other = new RegExp(patterns.otherFile, "i");
  return (path: string) => secret.test(path) && !other.test(path);
}

function search(home: string, rules: SandboxRules) {
  const holdsCredentials = credentialTest(rules);
  const unsearched = new RegExp(rules.patterns.unsearched);
  const found: string[] = [];
  const folders = [{ folder: "", level: 1 }];
  for (const { folder, level } of folders) {
    for (const entry of entriesIn(home + folder)) {
      const { name } = entry;
      const path = `${folder}/${name}`;
      // A folder named `.env` is a Python environment.
      if (entry.isDirectory() && name === ".env") continue;
      if (holdsCredentials(`~${path}`)) {
        if (!isCertificate(home + path)) found.push(home + path);
        continue;
      }
      // Dotfiles are often links into a repository.
      const isFolder =
        entry.isDirectory() ||
        (entry.isSymbolicLink() && path.startsWith("/."));
      const isSkipped = unsearched.test(name) || PROMPTING.includes(name);
      const hasRoom =
        level < SEARCH_DEPTH && folders.length < MAX_SEARCHED_FOLDERS;
      if (isFolder && !isSkipped && hasRoom)
        folders.push({ folder: path, level: level + 1 });
    }
  }
  return found;
}

/** The search takes too long for each command. It is repeated after a while, or when the home folder has a new name in it. */
export function credentialFiles(home: string, rules: SandboxRules): string[] {
  const cache = sandboxFolder("credential-files.json");
  const last = objectIn(textOfFile(cache)) as Search | undefined;
  const names = entriesIn(home).map(({ name }) => `${home}/${name}`);
  const isFresh = last && Math.abs(Date.now() - last.at) < SEARCH_TTL_MS;
  if (isFresh && names.every((name) => last.names.includes(name)))
    return last.found;
  const found = search(home, rules).slice(0, MAX_FOUND);
  writeWhole(cache, JSON.stringify({ at: Date.now(), names, found }));
  return found;
}

export function listeningSockets({ patterns }: SandboxRules): string[] {
  const actsForCaller = new RegExp(patterns.socket);
  const table = textOfFile("/proc/net/unix");
  return [...new Set(table.match(/(?<= )\/.*$/gm))].filter((path) =>
    actsForCaller.test(path),
  );
}

const SECRET_SETTING =
  /^[^=\n]*?(?:auth|token|pass(?:word|phrase)|secret|key|credential)[\w.-]*["']?\s*[=:].*$/gim;
const SECRET_ELEMENT =
  /<(servers|[\w.-]*(?:password|passphrase|token|secret|key))>.*?<\/\1>/gis;
const URL_LOGIN = /(?<=:\/\/)[^\s/@]+@/g;

/** A copy of a build tool's settings without their credentials. Undefined if they have none. */
export function filteredCopy(path: string): string | undefined {
  const text = textOfFile(path);
  const secrets = path.endsWith(".xml") ? SECRET_ELEMENT : SECRET_SETTING;
  const filtered = text.replace(secrets, "").replace(URL_LOGIN, "");
  return filtered === text ? undefined : copyWith(basename(path), filtered);
}

/** A file with this text, to be mounted in place of another. */
export function copyWith(name: string, text: string): string {
  const copy = sandboxFolder(`copy-of-${name}`);
  // Replacing the file would take it away from a sandbox that is starting.
  if (!fs.existsSync(copy) || textOfFile(copy) !== text) writeWhole(copy, text);
  return copy;
}

/** What stands in for a hidden file. Programs take an empty file better than an unreadable one. */
export function emptyFileFor(path: string): string {
  const isJson = path.endsWith(".json");
  return isJson ? copyWith("empty.json", "{}\n") : copyWith("empty", "");
}

const LOCAL_URL =
  /^[\w+]+:(?:\/\/(?:[^/]*@)?(?:localhost|127\.[\d.]+|\[::1\]|)(?:[:/]|$)|[^/:@]*$)/;
const URL_PASSWORD = /:\/\/[^\s/@]*:[^\s/@]+@|^authorization:/i;
/** Without these, nothing would reach the network, and git would not start. */
const ESSENTIAL = /_proxy$|^GIT_CONFIG_KEY_/i;

export function credentialVariables(rules: SandboxRules): string[] {
  const { secretVariables, keptVariables, patterns } = rules;
  const token = new RegExp(patterns.token);
  const names = Object.entries(process.env)
    .filter(([name]) => !keptVariables.includes(name) && !ESSENTIAL.test(name))
    .filter(([name, value = ""]) => {
      // The address of a database on this machine is part of the project's own work.
      if (/_UR[LI]$/.test(name) && LOCAL_URL.test(value)) return false;
      return (
        secretVariables.includes(name) ||
        token.test(value) ||
        URL_PASSWORD.test(value)
      );
    })
    .map(([name]) => name)
    .concat(rules.hiddenVariables);
  const breaksGit = names.some((name) => name.startsWith("GIT_CONFIG_VALUE_"));
  return breaksGit ? [...names, "GIT_CONFIG_COUNT"] : names;
}

/** In a user namespace, root's files belong to nobody, and ssh refuses to include such a file. */
export function sshSettings(): [path: string, copy: string][] {
  const folder = "/etc/ssh/ssh_config.d";
  return entriesIn(folder).map(({ name }) => {
    const path = join(folder, name);
    return [path, copyWith(`ssh-${name}`, textOfFile(path))];
  });
}
