// Settings come from the environment, and from the files of the desk that a command means.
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

/** If DESK_TOKEN came from a file: that file, and the address that it names. */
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

const cloneEnvLink = () => join(userFolder("config"), "clone.env");

/** Links the clone's `.env` into the user's own desk, so that commands and restarts elsewhere have its settings. */
export function rememberCloneEnv(): void {
  if (!deskFiles(process.env).isUsersOwn || !existsSync(".env")) return;
  const link = cloneEnvLink();
  mkdirSync(dirname(link), { recursive: true, mode: 0o700 });
  rmSync(link, { force: true });
  symlinkSync(resolve(".env"), link);
}

/** Adds what the environment does not set: from the desk's own file, and then from the clone's. */
export function loadEnvFiles({ isInClone = false } = {}): void {
  const linked = deskFiles(process.env).isUsersOwn ? cloneEnvLink() : undefined;
  const ofClone = isInClone && existsSync(".env") ? resolve(".env") : linked;
  // The clone's file may name another desk.
  const named = ofClone && readEnvFile(PLATFORMS, ofClone).DESK_CONFIG;
  if (named) process.env.DESK_CONFIG ??= named;
  load(deskFiles(process.env).envFile);
  if (ofClone) load(ofClone);
}
