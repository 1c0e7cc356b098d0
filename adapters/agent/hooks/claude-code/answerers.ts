// Any PermissionRequest hook can answer Claude Code's dialog, and its yes looks just like the person's.
// So a held call becomes a dialog only if no other hook would be asked.
import { objectIn } from "../../../../src/input/json.ts";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { foldersUp, withRepository, workspaceAt } from "../../workspace.ts";
import { managedFiles } from "./files.ts";
import { session } from "./session.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

const MAX_DEPTH = 8;
const EVENT = "PermissionRequest";
const OURS = / hook claude-code(?: |$)/;
/** These bring hooks from elsewhere, or hand prompts to a program. */
const OTHER_SOURCES =
  / --(?:settings|plugin-dir|plugin-url|agents?|add-dir|permission-prompt-tool)\b/;

function namesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

function handlersIn(text: string, event: string) {
  const groups = Object(objectIn(text)?.hooks)[event] ?? [];
  return [groups].flat().flatMap((group) => Object(group).hooks ?? []);
}

/** Skills, commands and subagents can have hooks in their front matter, at any depth. */
function definitionsIn(folder: string): string[] {
  return ["skills", "agents", "commands"]
    .map((name) => join(folder, name))
    .filter(fs.existsSync)
    .flatMap((top) => filesBelow(top));
}

/** Follows links, as Claude Code does. A skill's folder can also hold much that is not a definition. */
function filesBelow(folder: string, depth = 0): string[] {
  const skill = join(folder, "SKILL.md");
  if (fs.existsSync(skill)) return [skill];
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    if (name.endsWith(".md")) return [path];
    const isFolder = fs
      .statSync(path, { throwIfNoEntry: false })
      ?.isDirectory();
    return isFolder && depth < MAX_DEPTH ? filesBelow(path, depth + 1) : [];
  });
}

/** A skill can lie anywhere, such as in a package's own folder, but the transcript says where each that was used is. */
function skillsUsed(transcript: string): string[] {
  const found = textOrEmpty(transcript).matchAll(
    /"(?:text|content)":"Base directory for this skill: ([^"\\]+)/g,
  );
  return [...found].map(([, folder = ""]) => join(folder, "SKILL.md"));
}

function pluginFolders(): string[] {
  const list = join(session.folder(), "plugins/installed_plugins.json");
  return Object.values(Object(objectIn(textOrEmpty(list))?.plugins))
    .flat()
    .flatMap((plugin) => Object(plugin).installPath ?? []);
}

function commandLine(): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const pid = process.env.CLAUDE_PID;
  if (!pid) return "";
  return (
    textOrEmpty(`/proc/${pid}/cmdline`).replaceAll("\0", " ") ||
    `${spawnSync("/bin/ps", ["-ww", "-o", "args=", "-p", pid]).stdout}`
  );
}

export function areDialogsOnlyForPerson(transcript: string): boolean {
  const project = process.env.CLAUDE_PROJECT_DIR || process.cwd();
  const { root, repository = root } = withRepository(workspaceAt(project));
  const own = [...foldersUp(project), root, repository].map((one) =>
    join(one, ".claude"),
  );
  const folders = [...new Set([session.folder(), ...own])];
  const plugins = pluginFolders();
  const settings = [
    ...managedFiles(),
    ...folders.map((folder) => join(folder, "settings.json")),
    ...folders.map((folder) => join(folder, "settings.local.json")),
    ...plugins.map((folder) => join(folder, ".claude-plugin/plugin.json")),
    ...plugins.flatMap((folder) =>
      namesIn(join(folder, "hooks"))
        .filter((name) => name.endsWith(".json"))
        .map((name) => join(folder, "hooks", name)),
    ),
  ].map(textOrEmpty);
  const handlers = (event: string) =>
    settings.flatMap((text) => handlersIn(text, event));
  const isOurs = ({ command }: { command?: string }) => OURS.test(`${command}`);
  // A hook that runs in the background cannot answer.
  const others = handlers(EVENT).filter((one) => !isOurs(one) && !one.async);
  const used = skillsUsed(transcript);
  const inDoubt = [
    ...used.map(textOrEmpty),
    ...settings.filter((text) => handlersIn(text, EVENT).length === 0),
    ...[...folders, ...plugins].flatMap(definitionsIn).map(textOrEmpty),
  ].some((text) => /PermissionRequest["']?\s*:(?!\s*\[\s*\])/.test(text));
  // A hook from an earlier install is not told of dialogs, so a no on the card could not close one.
  const isOutdated =
    handlers("PreToolUse").some(isOurs) && !handlers(EVENT).some(isOurs);
  return (
    others.length === 0 &&
    !inDoubt &&
    used.every((file) => fs.existsSync(file) || !file.includes("/.claude/")) &&
    !isOutdated &&
    !OTHER_SOURCES.test(commandLine())
  );
}
