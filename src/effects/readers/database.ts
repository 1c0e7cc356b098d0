// Database clients, whose SQL is read in their own dialect.
import { type Arguments, sortArguments, valuesOf } from "../arguments.ts";
import { reads } from "../files.ts";
import { effectsOfSql, type SqlOptions } from "../sql/index.ts";
import type { Step } from "../step.ts";
import { isKnown, type Value } from "../value.ts";

export function runsSql(step: Step, sql: Value, options: SqlOptions = {}) {
  if (!isKnown(sql)) {
    step.cannotRead("Runs SQL that is only known when it runs");
    return;
  }
  const found = effectsOfSql(sql.text, { ...options, client: true });
  for (const { effect, says } of found) {
    if (effect === "unknown") step.cannotRead(says);
    else step.add(effect, says);
  }
}

function runsAll(step: Step, given: Value[], options: SqlOptions): void {
  const texts = step.input ? [...given, step.input] : given;
  for (const sql of texts) runsSql(step, sql, options);
}

/** Both clients take the start of an option for the whole, and MySQL has other spellings too. */
const MAY_GIVE_SQL =
  /^--(?:co$|comma?n?$|fil?$|outp?u?$|var|ex$|.*(?:exe|init))/;

function doubtsOptions(step: Step, { options }: Arguments): void {
  if (options.some(({ name, option }) => !option && MAY_GIVE_SQL.test(name))) {
    step.cannotRead(`Gives ${step.name} an option that may hold SQL`);
  }
}

export function psql(step: Step, args: Arguments): void {
  doubtsOptions(step, args);
  runsAll(step, valuesOf(args, "-c"), { dialect: "postgres" });
}

export function mysql(step: Step, args: Arguments): void {
  // The letters of `-psecret` are a password, not options.
  const words = args.words.filter(({ text }) => !text.startsWith("-p"));
  const sorted = sortArguments(args.program, args.entry, words);
  doubtsOptions(step, sorted);
  if (sorted.operands.some(({ text }) => /\s/.test(text))) {
    step.cannotRead(`Gives ${step.name} a word that may be SQL`);
  }
  runsAll(step, valuesOf(sorted, "-e"), { dialect: "mysql" });
}

/** A name with a colon may be a URI or a hosted database. */
function isLocalFile(step: Step, file: Value | undefined): boolean {
  if (!file || file.text === ":memory:") return true;
  if (!isKnown(file) || file.isGlob || file.text.includes(":")) return false;
  const places = step.placesOf(file.text);
  return places.every((place) => place === "workspace" || place === "temp");
}

/** SQLite and DuckDB: a file, and then any number of statements. */
export function sqlite(step: Step, args: Arguments): void {
  const [file, ...statements] = args.operands;
  if (file) reads(step, file);
  runsAll(step, [...valuesOf(args, "-cmd"), ...statements], {
    dialect: args.program === "duckdb" ? "duckdb" : "sqlite",
    local: isLocalFile(step, file),
  });
}
