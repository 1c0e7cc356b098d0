// A command's settings come from the environment, and then from its desk's `.env` file.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PLATFORMS } from "../adapters/chat/platforms.ts";
import { deskFiles } from "../src/config/desk-files.ts";
import { readEnvFile } from "../src/config/env-file.ts";
import { addressSetIn, settingsFrom } from "../src/config/settings.ts";
import { userFolder } from "../src/config/user-folder.ts";

/** The environment as it was before any file added to it. */
export const INHERITED = { ...process.env };

export const readSettings = (env = process.env) => settingsFrom(env, PLATFORMS);

let tokenFile: string | undefined;

/** The file that DESK_TOKEN came from, if any, and the desk's address in that file. */
export function savedToken() {
  if (!tokenFile) return undefined;
  const url = addressSetIn(readEnvFile(PLATFORMS, tokenFile));
  return { file: tokenFile, url };
}

function load(file: string): void {
  const variables = readEnvFile(PLATFORMS, file);
  if (variables.DESK_TOKEN?.trim() && process.env.DESK_TOKEN === undefined)
    tokenFile = file;
  for (const [name, value] of Object.entries(variables))
    process.env[name] ??= value;
}

export const cloneEnvLink = () => join(userFolder("config"), "clone.env");

/** `npm start` in a clone links its `.env` into the user's own desk, so that commands run elsewhere use it too. */
export function rememberCloneEnv(): void {
  if (!deskFiles(process.env).isUsersOwn || !existsSync(".env")) return;
  const link = cloneEnvLink();
  mkdirSync(dirname(link), { recursive: true, mode: 0o700 });
  rmSync(link, { force: true });
  symlinkSync(resolve(".env"), link);
}

/** Adds the variables that the environment lacks, first from the desk's own file and then from the clone's. */
export function loadEnvFiles({ isInClone = false } = {}): void {
  const linked = deskFiles(process.env).isUsersOwn ? cloneEnvLink() : undefined;
  const cloneFile = isInClone && existsSync(".env") ? resolve(".env") : linked;
  // The clone's file may name another desk.
  const named = cloneFile && readEnvFile(PLATFORMS, cloneFile).DESK_CONFIG;
  if (named) process.env.DESK_CONFIG ??= named;
  load(deskFiles(process.env).envFile);
  if (cloneFile) load(cloneFile);
}
