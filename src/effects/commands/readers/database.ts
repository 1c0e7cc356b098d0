// Judges database clients. Each one's SQL is read in its own dialect.

import { isKnown, type Value } from "../../../shell/value.ts";
import { effectsOfSql, type SqlOptions } from "../../sql/index.ts";
import { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { reads } from "../files.ts";

export function runsSql(
  command: Command,
  sql: Value,
  options: SqlOptions = {},
) {
  if (command.line.purpose !== "effects") return;
  if (!isKnown(sql)) {
    command.unreadable("Runs SQL that is only known when it runs");
    return;
  }
  const found = effectsOfSql(sql.text, { ...options, client: true });
  for (const { effect, says } of found) {
    if (effect === "unknown") command.unreadable(says);
    else command.add(effect, says);
  }
}

function runsAll(command: Command, given: Value[], options: SqlOptions): void {
  const texts = command.input ? [...given, command.input] : given;
  for (const sql of texts) runsSql(command, sql, options);
}

/** psql and mysql accept abbreviated options, so an unlisted option like these could carry SQL. */
const MAY_GIVE_SQL =
  /^--(?:co$|comma?n?$|fil?$|outp?u?$|var|ex$|.*(?:exe|init))/;

function checkUnlistedOptions(command: Command, { options }: Arguments): void {
  if (options.some(({ name, option }) => !option && MAY_GIVE_SQL.test(name))) {
    command.unreadable(`Gives ${command.name} an option that may hold SQL`);
  }
}

export function psql(command: Command, args: Arguments): void {
  checkUnlistedOptions(command, args);
  runsAll(command, args.valuesOf("-c"), { dialect: "postgres" });
}

export function mysql(command: Command, args: Arguments): void {
  // The letters of `-psecret` are a password, not options.
  const words = args.words.filter(({ text }) => !text.startsWith("-p"));
  const parsed = new Arguments(args.program, args.entry, words);
  checkUnlistedOptions(command, parsed);
  if (parsed.operands.some(({ text }) => /\s/.test(text))) {
    command.unreadable(`Gives ${command.name} a word that may be SQL`);
  }
  runsAll(command, parsed.valuesOf("-e"), { dialect: "mysql" });
}

/** A name with a colon may be a URI or a hosted database. */
function isLocalFile(command: Command, file: Value | undefined): boolean {
  if (!file || file.text === ":memory:") return true;
  if (!isKnown(file) || file.isGlob || file.text.includes(":")) return false;
  const places = command.placesOf(file.text);
  return places.every((place) => place === "workspace" || place === "temp");
}

/** SQLite and DuckDB: a file, and then any number of statements. */
export function sqlite(command: Command, args: Arguments): void {
  const [file, ...statements] = args.operands;
  if (file) reads(command, file);
  runsAll(command, [...args.valuesOf("-cmd"), ...statements], {
    dialect: args.program === "duckdb" ? "duckdb" : "sqlite",
    local: isLocalFile(command, file),
  });
}
