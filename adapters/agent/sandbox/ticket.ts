// A ticket is a piece of shell script that tells the runner how to confine one command. No command can
// read or write the tickets' folder, so none can choose its own sandbox.

import type { Plan, SandboxRules } from "../../../src/calls/plan.ts";
import { entryAt, realPath } from "../../../src/input/paths.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import { DAY, MINUTE, SECOND } from "../../../src/time/duration.ts";
import type { Connection } from "../client/connection.ts";
import type { Pin } from "../pushes.ts";
import { quotedPlainly, shellLine } from "../shell-words.ts";
import { writeWhole } from "../whole-file.ts";
import type { BrokerJob } from "./broker.ts";
import { confinement } from "./confine.ts";
import {
  accessAt,
  credentialPaths,
  type Layout,
  layoutOf,
  type Site,
} from "./layout.ts";
import { entriesIn, foldersOnPath, sandboxFolder } from "./paths.ts";
import { pinPushes } from "./pins.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

/** How long each folder keeps its entries. An agent's own prompt can wait for days between the hook and the command. */
const FOLDERS = { tickets: 30 * DAY, kept: 3 * DAY, shared: DAY };
/** The runner compares a spent ticket's time with others, during a command's first ten minutes. */
const SPENT_TICKET_TTL_MS = 10 * MINUTE;

/** How far a command is let out, from least to most. */
const OPENNESS = ["closed", "open", "none"] as const;

export interface Ticket {
  name: string;
  command: string;
  variables: Record<string, string>;
  level: (typeof OPENNESS)[number];
  /** The path of bwrap or of sandbox-exec. */
  program: string;
  plan: Plan;
  rules: SandboxRules;
  site: Site;
  connection: Connection;
  /** The files that an approver read, with their content at that time. */
  approvedFiles?: Map<string, Buffer>;
  /** The commits that an approver saw for each push. */
  pins?: Pin[];
  /** Runs, outside the sandbox, if the command added a worktree. */
  coverWorktrees?: string[];
}

export const ticketFile = (name: string) => sandboxFolder("tickets", name);

export function prepareSandboxFolder(): void {
  for (const name of Object.keys(FOLDERS))
    fs.mkdirSync(sandboxFolder(name), { recursive: true, mode: 0o700 });
}

/** Tells the runner that a person may have made a guarded file while some command was running. */
export function noteYes(): void {
  prepareSandboxFolder();
  fs.writeFileSync(sandboxFolder("last-yes"), "yes");
}

/** Makes an unused ticket void. The runner empties a ticket in the same way as it starts the command. */
export function voidTicket(name: string): void {
  if (entryAt(ticketFile(name))?.size) fs.truncateSync(ticketFile(name));
}

/** Adds a line of shell script that runs outside the sandbox, just before the ticket's own command. */
export function addToTicket(name: string, line: string): void {
  const text = `first=$first${shellQuoted(`${line}\n`)}\n`;
  fs.appendFileSync(ticketFile(name), text);
}

function deleteOld(): void {
  const stamp = sandboxFolder("last-cleaned");
  if (Math.abs(Date.now() - (entryAt(stamp)?.mtimeMs ?? 0)) < MINUTE) return;
  fs.writeFileSync(stamp, "cleaned");
  for (const folder of Object.keys(FOLDERS) as (keyof typeof FOLDERS)[]) {
    for (const { name } of entriesIn(sandboxFolder(folder))) {
      const path = sandboxFolder(folder, name);
      const stats = entryAt(path);
      const isSpent = stats?.isFile() && stats.size === 0;
      const ttl = isSpent ? SPENT_TICKET_TTL_MS : FOLDERS[folder];
      if (stats && stats.mtimeMs < Date.now() - ttl)
        fs.rmSync(path, { recursive: true, force: true });
    }
  }
}

/** Writes a file that belongs to the ticket, and returns its path. */
function keep(ticket: Ticket, name: string, content: string | Buffer): string {
  const folder = sandboxFolder("kept", ticket.name);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** A repository that a command could have made, with any settings, is checked like any other stranger. */
function ownGitFolder({ root, repository }: Site): string | undefined {
  const list = sandboxFolder("without-git");
  const known = entryAt(list) ? fs.readFileSync(list, "utf8").split("\0") : [];
  if (known.includes(root)) return undefined;
  if (!repository) fs.appendFileSync(list, `${root}\0`);
  return repository?.gitFolder;
}

/** The broker creates this file if a delegated command made the layout's absent path with this index. */
const madeByGitFile = ({ name }: Ticket, at: number) =>
  sandboxFolder("kept", name, `made-${at}`);

function brokerJob(
  ticket: Ticket,
  closed: Layout,
  gitFolder?: string,
): BrokerJob {
  const { program, site, rules, plan, connection } = ticket;
  const open = layoutOf("open", site, rules);
  const words = (layout: Layout) => confinement(program, layout);
  const levels = new Set(plan.delegated.map(({ level }) => level));
  const delegated = [...levels].map((level) => [
    level,
    words(level === "open" ? open : layoutOf(level, site, rules)),
  ]);
  return {
    folder: sandboxFolder("shared", ticket.name),
    connection: { url: connection.url, token: connection.token },
    project: site.project,
    delegated: plan.delegated,
    confinements: { ...Object.fromEntries(delegated), closed: words(closed) },
    trustedPath: foldersOnPath().filter(
      (folder) => accessAt(closed, realPath(folder)) !== "write",
    ),
    credentials: credentialPaths(closed, site, rules).filter(
      (path) => accessAt(closed, path) !== "read",
    ),
    patterns: rules.patterns,
    absent: closed.absent
      .map((path, at): [string, string] => [path, madeByGitFile(ticket, at)])
      .filter(([path]) => !open.absent.includes(path)),
    gitFolder,
  };
}

function afterLines(ticket: Ticket, layout?: Layout): string[] {
  const { site, plan, coverWorktrees } = ticket;
  // A guarded file that appears during a mere read is the person's own.
  if (!plan.changesWorkspace) return [];
  const worktrees =
    site.repository && join(site.repository.gitFolder, "worktrees");
  return [
    ...(layout?.absent ?? []).map((path, at) =>
      shellLine(["set_aside", path, madeByGitFile(ticket, at)]),
    ),
    ...(layout?.links ?? []).map((link) => shellLine(["keep_link", ...link])),
    ...(worktrees && coverWorktrees
      ? [
          `[ ! ${shellQuoted(worktrees)} -nt "$ticket" ] || ${shellLine(coverWorktrees)} >&2`,
        ]
      : []),
  ];
}

export function writeTicket(ticket: Ticket): void {
  const { name, command, level, program, plan, site, rules } = ticket;
  prepareSandboxFolder();
  deleteOld();
  const gitFolder = ownGitFolder(site);
  const layout = level === "none" ? undefined : layoutOf(level, site, rules);
  const confine = layout ? shellLine(confinement(program, layout)) : "";
  let run = "confine";
  const pinned = pinPushes(name, ticket.pins);
  let shims = pinned.folder ? shellQuoted(pinned.folder) : "";
  if (layout && level === "closed" && plan.delegated.length > 0) {
    const job = brokerJob(ticket, layout, gitFolder);
    const broker = join(
      site.packageFolder,
      "dist/adapters/agent/sandbox/broker.js",
    );
    const file = keep(ticket, "broker.json", JSON.stringify(job));
    run = shellLine([process.execPath, broker, file]);
    shims = shellQuoted(join(job.folder, "bin"));
  }
  const before = [...(ticket.approvedFiles ?? [])].map(([path, content], at) =>
    shellLine(["unchanged", path, keep(ticket, `script-${at}`, content)]),
  );
  const lines = [
    `openness=${OPENNESS.indexOf(level)}`,
    `started=${Math.floor(Date.now() / SECOND)}`,
    `command=${shellQuoted(command)}`,
    `quoted=${shellQuoted(quotedPlainly(command))}`,
    ...Object.entries(ticket.variables).map(
      ([key, value]) => `${key}=${shellQuoted(value)}`,
    ),
    "first=",
    `shims=${shellQuoted(shims)}`,
    `confine() { ${confine} "$@"; }`,
    `run() { ${run} "$@"; }`,
    ...["before() {", ":", ...before, ...pinned.before, "}"],
    ...["after() {", ":", ...afterLines(ticket, layout), "}"],
  ];
  writeWhole(ticketFile(name), `${lines.join("\n")}\n`);
}
