// Keeps a desk that is made in a project's folder apart from the project.
import {
  appendFileSync,
  existsSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import {
  type DeskFiles,
  hasDeskHere,
  SEPARATE_ENV_FILE,
  shownPath,
} from "../../../src/config/desk-files.ts";
import { ourVariables, readEnvFile } from "../../../src/config/env-file.ts";
import type { Dialogue } from "./dialogue.ts";

/** Whether a new desk here would take a project's Redis, tokens or address for its own. */
export function needsSeparateEnvFile(gatesAgent: boolean): boolean {
  if (hasDeskHere() || existsSync(SEPARATE_ENV_FILE)) return false;
  if (gatesAgent) return true;
  const ours = ourVariables(PLATFORMS);
  const names = Object.keys(readEnvFile(PLATFORMS, ".env"));
  return existsSync(".git") && names.some((name) => ours.test(name));
}

export function writeSeparateEnvFile(dialogue: Dialogue): void {
  const text =
    "# Decision Desk's settings. It does not read this project's .env.\n";
  writeFileSync(SEPARATE_ENV_FILE, text, { mode: 0o600 });
  dialogue.wrote(
    SEPARATE_ENV_FILE,
    `Wrote ${SEPARATE_ENV_FILE} for this desk's settings, since .env is the project's`,
  );
}

function isInGit(folder: string): boolean {
  if (existsSync(join(folder, ".git"))) return true;
  return dirname(folder) !== folder && isInGit(dirname(folder));
}

/** Keeps the desk's tokens and data out of commits, be they a project's or the user's dotfiles. */
export function ignoreSecrets(dialogue: Dialogue, files: DeskFiles): void {
  const folder = dirname(files.envFile);
  const file = join(folder, ".gitignore");
  if (!existsSync(file) && !isInGit(folder)) return;
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const bare = (line: string) => line.trim().replace(/^\/|[/*]$/g, "");
  const ignored = text.split("\n").map(bare);
  // The hooks' tokens are JSON files below the user's config folder.
  const secrets = [
    basename(files.envFile),
    files.isUsersOwn ? "*.json" : ".desk/",
  ];
  const missing = secrets.filter((name) => !ignored.includes(bare(name)));
  if (missing.length === 0) return;
  const gap = text === "" || text.endsWith("\n") ? "" : "\n";
  appendFileSync(file, `${gap}${missing.join("\n")}\n`);
  dialogue.wrote(file, `Added ${missing.join(" and ")} to ${shownPath(file)}`);
}
