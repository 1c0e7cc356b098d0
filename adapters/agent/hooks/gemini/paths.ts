// Gemini rewrites a tool's path without telling the hook: it drops NULs and a leading `@`, and
// decodes `%2E`. For `replace`, it searches the project for a relative path that does not exist.
import { Refusal } from "../../../../src/refusal.ts";
import type { HookEvent } from "../coding-agent.ts";
import { textIn } from "../events.ts";

const { existsSync } = process.getBuiltinModule("node:fs");
const { isAbsolute, resolve } = process.getBuiltinModule("node:path");

const FILE_TOOLS = ["read_file", "write_file", "replace"];
const SEARCH_TOOLS = ["grep_search", "search_file_content", "glob"];

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Drops the `@` of a mention, unless a file really has that name. */
function withoutMention(path: string, cwd: string): string {
  const [first = ""] = path.split(/[\\/]/);
  const isName = first !== "@" && existsSync(resolve(cwd, first));
  return isName ? path : path.replace(/^@[\\/]*(?=[^\\/])/, "");
}

function unclear(path: string, reason: string): Refusal {
  return new Refusal(
    "invalid",
    `It is not clear which file ${JSON.stringify(path)} means, as ${reason}. Repeat the call with the file's plain, absolute path.`,
  );
}

/**
 * `judged` is the input with the path that Gemini would use. `pinned` is set when that path depends
 * on which files exist. It has the absolute path and must replace the input, because Gemini may
 * have checked the files before earlier calls of the same turn ran.
 */
export function resolvePaths(tool: string, input: HookEvent, cwd: string) {
  const isFileTool = FILE_TOOLS.includes(tool);
  const field = isFileTool ? "file_path" : "dir_path";
  const given = textIn(input, field);
  if (!given || !(isFileTool || SEARCH_TOOLS.includes(tool)))
    return { judged: input };

  const clean = given.replaceAll("\0", "");
  const named = isFileTool ? withoutMention(clean, cwd) : clean;
  const literal = resolve(cwd, named);
  const path = resolve(decoded(literal));
  if (decoded(path) !== path) throw unclear(given, "it is encoded twice");
  const searches =
    tool === "replace" && input.old_string !== "" && !isAbsolute(given);
  if (searches && !existsSync(path))
    throw unclear(given, `${path} does not exist`);

  const mayDiffer = searches || (isFileTool && clean.startsWith("@"));
  return {
    judged: { ...input, [field]: path === literal ? named : path },
    pinned: mayDiffer ? { ...input, [field]: path } : undefined,
  };
}
