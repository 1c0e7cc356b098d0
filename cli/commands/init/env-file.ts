// Writes the desk's `.env`, and keeps it apart from a project's and out of Git.
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import {
  deskFiles,
  hasDeskHere,
  SEPARATE_ENV_FILE,
  shownPath,
} from "../../../src/config/desk-files.ts";
import { ourVariables, readEnvFile } from "../../../src/config/env-file.ts";
import type { InitRun } from "./run.ts";

const readIfPresent = (file: string) =>
  existsSync(file) ? readFileSync(file, "utf8") : "";

/** The text to append so that a file gains these lines, with its own line ends. */
function addedLines(text: string, lines: string[]): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" || text.endsWith("\n") ? "" : newline;
  return gap + lines.join(newline) + newline;
}

function withVariable(text: string, name: string, value: string): string {
  const line = `${name}=${value}`;
  const existing = new RegExp(
    `^(\\uFEFF?[ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=.*`,
    "gm",
  );
  if (!existing.test(text)) return text + addedLines(text, [line]);
  return text.replace(existing, (_all, prefix) => prefix + line);
}

/** Keeps the file's other lines, and leaves it readable by its owner alone. */
export function saveTokens(run: InitRun, tokens: Record<string, string>): void {
  const names = Object.keys(tokens).join(" and ");
  if (!names) return;
  const file = deskFiles(process.env).envFile;
  if (existsSync(file)) chmodSync(file, 0o600);
  let text = readIfPresent(file);
  for (const [name, value] of Object.entries(tokens))
    text = withVariable(text, name, value);
  writeFileSync(file, text, { mode: 0o600 });
  run.wrote(
    file,
    `Saved ${names} in ${shownPath(file)}, which only you can read.`,
  );
}

/** Whether a new desk in this folder could mistake a project's Redis, tokens or address for its own. */
export function needsSeparateEnvFile(gatesAgent: boolean): boolean {
  if (hasDeskHere() || existsSync(SEPARATE_ENV_FILE)) return false;
  if (gatesAgent) return true;
  const ours = ourVariables(PLATFORMS);
  const names = Object.keys(readEnvFile(PLATFORMS, ".env"));
  return existsSync(".git") && names.some((name) => ours.test(name));
}

export function writeSeparateEnvFile(run: InitRun): void {
  const text =
    "# Decision Desk's settings. It does not read this project's .env.\n";
  writeFileSync(SEPARATE_ENV_FILE, text, { mode: 0o600 });
  run.wrote(
    SEPARATE_ENV_FILE,
    `Wrote ${SEPARATE_ENV_FILE} for this desk's settings, since .env is the project's`,
  );
}

function isInGit(folder: string): boolean {
  if (existsSync(join(folder, ".git"))) return true;
  return dirname(folder) !== folder && isInGit(dirname(folder));
}

/** Keeps the desk's tokens and data out of commits, in a project or among the user's dotfiles. */
export function ignoreSecrets(run: InitRun): void {
  const { envFile, isUsersOwn } = deskFiles(process.env);
  const file = join(dirname(envFile), ".gitignore");
  if (!existsSync(file) && !isInGit(dirname(envFile))) return;
  const text = readIfPresent(file);
  const bare = (line: string) => line.trim().replace(/^\/|[/*]$/g, "");
  const ignored = text.split("\n").map(bare);
  // In the user's own config folder, the JSON files hold the hooks' tokens.
  const secrets = [basename(envFile), isUsersOwn ? "*.json" : ".desk/"];
  const missing = secrets.filter((name) => !ignored.includes(bare(name)));
  if (missing.length === 0) return;
  appendFileSync(file, addedLines(text, missing));
  run.wrote(file, `Added ${missing.join(" and ")} to ${shownPath(file)}`);
}
