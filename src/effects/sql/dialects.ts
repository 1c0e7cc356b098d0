// Handles the syntax of SQLite, MySQL, DuckDB and SQL Server that PostgreSQL's grammar lacks.
import { anyEntry } from "../../input/catalogue.ts";

const CHANGING_VERB = new RegExp(
  `(?<![a-z_.])${anyEntry("sql.changing-verbs")}\\b`,
  "i",
);

const TRANSLATIONS: [RegExp, string][] = [
  [/^explain (query plan|format ?= ?\w+) /i, "explain "],
  [/^(describe|summarize) (?=select )/i, ""],
  [/^insert (or )?ignore /i, "insert "],
  [/^(insert or )?replace into /i, "insert into "],
  [/ (glob|regexp|rlike|match) (?='')/gi, " like "],
  [/\blimit (\d+) ?, ?(\d+)/gi, "limit $2 offset $1"],
  [
    /\binterval \d+ (?=(second|minute|hour|day|month|year)\b)/gi,
    "interval '' ",
  ],
  [/ (auto_?increment|collate nocase)\b/gi, ""],
  [/ separator ''/gi, ""],
  [/@@[\w.]+(?= ?(,|$))/g, "null"],
  [/(?<=[=<>(,] ?)\?/g, "null"],
];

/** Rewrites a statement in syntax that PostgreSQL accepts. No rewrite changes its effect. */
export function inPostgresSyntax(code: string): string {
  return TRANSLATIONS.reduce(
    (text, [from, to]) => text.replace(from, to),
    code,
  );
}

const DATA_FILE = /'[\w./*~-]+\.(?:csv|tsv|parquet|jsonl|ndjson)(?:\.gz)?'/
  .source;
const DATA_SOURCE = new RegExp(
  `\\b(from|join)\\s+(?:${DATA_FILE}|read_(?:csv|json|parquet)(?:_auto)?\\(${DATA_FILE}\\))(?!')`,
  "gi",
);

/** DuckDB reads a data file on this machine as it reads a table. */
export const withFilesAsTables = (sql: string) =>
  sql.replace(DATA_SOURCE, "$1 data_file");

/**
 * SQL Server needs no semicolon, so it finds two statements in `SELECT 1 DELETE FROM t`,
 * where PostgreSQL finds a column named "delete".
 */
export function hiddenVerb(code: string): string | undefined {
  return CHANGING_VERB.exec(code.replace(/"[^"]*"/g, ""))?.[0];
}
