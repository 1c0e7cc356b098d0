import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { failed, passed, warned } from "../../../../src/config/check.ts";
import { userFolder } from "../../../../src/config/user-folder.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { MINUTE, SECOND } from "../../../../src/time/duration.ts";
import { foldersUp } from "../../workspace.ts";
import type { Installation, Installer } from "../coding-agent.ts";
import { timeoutSeconds } from "../hooks-file.ts";
import { shellFiles, shellsFolder } from "./shell.ts";

const PLUGIN = "plugins/decision-desk.js";
const projectFile = `.opencode/${PLUGIN}`;
const HEADER =
  "// Written by `desk hook opencode --install`, which replaces any change.\n";

const isOurs = (text: string) => text.includes(HEADER.trim());

/** The plugin takes up the whole file. */
function withCopy(file: string, text: string, source: string): string {
  if (isOurs(text) || !text.trim()) return source;
  throw new Refusal(
    "conflict",
    `${file} was not written by Decision Desk. Rename it and try again; nothing was changed.`,
  );
}

/** Starts opencode with a variable that makes the plugin create a file when it loads. */
async function checkWithAgent(name: string, { file, isUsers }: Installation) {
  const folder = mkdtempSync(join(tmpdir(), "desk-"));
  const marker = join(folder, "loaded");
  const env = { ...process.env, DESK_PLUGIN_PROBE: marker };
  const error = await new Promise<{ code?: unknown } | null>((resolve) => {
    const options = { env, timeout: 2 * MINUTE };
    execFile("opencode", ["debug", "config"], options, resolve).stdin?.end();
  });
  const isLoaded = existsSync(marker);
  rmSync(folder, { recursive: true });
  if (isLoaded) return passed(name, `on, and loaded from ${file}`);
  if (error?.code === "ENOENT") {
    return warned(
      name,
      `in ${file}, but there is no opencode to ask whether it loads`,
      "Put opencode on the PATH, and run desk doctor again.",
    );
  }
  return failed(
    name,
    `opencode does not load ${file}, so nothing is gated`,
    `Run desk hook opencode --install${isUsers ? " --user" : ""}, and start opencode without --pure or OPENCODE_PURE.`,
  );
}

export const installer: Installer = {
  projectFile,
  userFile: () => join(dirname(userFolder("config")), "opencode", PLUGIN),
  filesRead: ({ folder, top }) =>
    [...foldersUp(folder, top), homedir()].map((one) => join(one, projectFile)),
  runnerFiles: shellFiles,
  withCopy,
  withoutHook: (_file, text) => (isOurs(text) ? "" : text),
  checkWithAgent,

  handlersIn(text) {
    const literal = /^const COMMAND = (".*");\r?$/m.exec(text)?.[1];
    return literal && isOurs(text) ? [{ command: JSON.parse(literal) }] : [];
  },

  withHook(file, text, command, waitMs) {
    const plugin = readFileSync(new URL("plugin.js", import.meta.url), "utf8")
      .replace('Number("{timeout}")', `${timeoutSeconds(waitMs) * SECOND}`)
      .replace('"{shells}"', () => JSON.stringify(shellsFolder()))
      .replace('"{command}"', () => JSON.stringify(command));
    return withCopy(file, text, HEADER + plugin);
  },

  disablingSettings: ({ isUsers }) =>
    ["OPENCODE_PURE", ...(isUsers ? [] : ["OPENCODE_DISABLE_PROJECT_CONFIG"])]
      .filter((name) => /^(1|true)$/i.test(process.env[name] ?? ""))
      .map((name) => `Nothing is gated until you unset ${name}.`),

  stepsLeft: () => [
    "Restart opencode: it loads plugins only as it starts, and silently skips one that fails. `desk doctor` tells whether this one loads.",
  ],
};
