// opencode keeps its sessions as messages with parts, and a call is a part of the type `tool`. They come
// from its database, from `opencode export`, from `opencode run --format json`, or from the files, one for
// each message and part, that earlier versions kept.
import { spawnSync } from "node:child_process";
import {
  closeSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import type { HookEvent } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import type { PastCall, TranscriptReader } from "../session.ts";

const TOOL_PARTS = `select session_id, directory, json_remove(data, '$.state.output', '$.state.metadata') as part
from part join session on session.id = session_id
where json_extract(data, '$.type') = 'tool' order by part.time_created, part.id`;

/** Node 20 cannot read SQLite, so opencode does. Its output goes to a file, since it may exit before a pipe is drained. */
function entriesIn(database: string): HookEvent[] {
  const folder = mkdtempSync(join(tmpdir(), "desk-"));
  const file = join(folder, "parts.json");
  const output = openSync(file, "w");
  const { status } = spawnSync(
    "opencode",
    ["db", TOOL_PARTS, "--format", "json", "--pure"],
    {
      env: { ...process.env, OPENCODE_DB: resolve(database) },
      stdio: ["ignore", output, "ignore"],
    },
  );
  closeSync(output);
  const text = readFileSync(file, "utf8");
  rmSync(folder, { recursive: true });
  if (status !== 0) {
    const message = `\`opencode db\` could not read ${database}. Put opencode on the PATH, or name a file from \`opencode export\`.`;
    throw new Refusal("unavailable", message);
  }
  const rows: Record<string, string>[] = JSON.parse(text);
  return rows.map(({ session_id, directory, part = "" }) => ({
    ...JSON.parse(part),
    sessionID: session_id,
    path: { cwd: directory },
  }));
}

export function transcriptReader(): TranscriptReader {
  const folders = new Map<string, string>();
  const seen = new Set<string>();

  function callsIn(entry: HookEvent): PastCall[] | undefined {
    const { info, messages, parts, part, path, state, tool } = entry;
    const inner = messages ?? parts ?? (part && [part]);
    if (Array.isArray(inner) && (info || entry.sessionID)) {
      const entries = [info, ...inner].filter(isObject);
      return entries.flatMap((one) => callsIn(one) ?? []);
    }
    const directory = textIn(entry, "directory");
    const session = textIn(entry, directory ? "id" : "sessionID");
    if (!session) return undefined;
    const cwd =
      directory ?? textIn(Object(path), "cwd") ?? folders.get(session);
    if (cwd) folders.set(session, cwd);
    const { input, time, status } = Object(state);
    const id = `${session} ${entry.callID ?? entry.id}`;
    if (entry.type !== "tool" || status === "pending" || seen.has(id))
      return [];
    seen.add(id);
    const event = {
      hook_event_name: "tool.execute.before",
      tool_name: tool,
      tool_input: input,
      cwd: cwd ?? process.cwd(),
      // The servers are not recorded, so the name of one is taken to end at its first underscore.
      mcp_servers: `${tool}`.split("_", 1),
    };
    return [{ event, session, at: time?.start, cwd: cwd ?? process.cwd() }];
  }
  return { callsIn, database: { name: /^opencode.*\.db$/, entriesIn } };
}
