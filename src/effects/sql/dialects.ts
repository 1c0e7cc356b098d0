// What SQLite, MySQL, DuckDB and the clients say that PostgreSQL's grammar lacks.

const either = (...patterns: RegExp[]) =>
  new RegExp(`^(?:${patterns.map((each) => each.source).join("|")})$`, "i");

/** `PRAGMA user_version(3)` writes, so only some names may take an argument. */
const READING_STATEMENT = either(
  /pragma (\w+\.)?(table_x?info|table_list|index_(list|x?info)|foreign_key_(list|check)|(integrity|quick)_check)( ?\( ?([\w.]+|''|"\w+") ?\))?/,
  /pragma (\w+\.)?(application_id|auto_vacuum|busy_timeout|cache_size|(collation|database|function|module|pragma)_list|compile_options|encoding|foreign_keys|freelist_count|journal_mode|page_(count|size)|(data|schema|user)_version|synchronous)/,
  /pragma foreign_keys ?= ?(on|1|true)/,
  /show (full |global |session |all )?(databases|schemas|tables|table status|columns|fields|index|indexes|keys|triggers|events|variables|status|processlist|warnings|errors|engines|plugins|collation|(master|replica|slave|engine innodb) status)( (from|in) [\w."]+){0,2}( like '')?/,
  /show create (table|view|database|schema|trigger|procedure|function) [\w."]+/,
  /(describe|desc) [\w."]+/,
  /use [\w"]+/,
);

/** Whole statements that surely only read. */
export const isReadingStatement = (code: string) =>
  READING_STATEMENT.test(code);

/** No backticks, which psql runs, and no second command on the line. */
const READING_COMMAND = [
  /^\.(tables|schema|fullschema|indexes|indices|databases|dbinfo|dump|show|help|headers?|mode|width|nullvalue|separator|timer|timeout|changes|echo|eqp|bail|print|quit|exit)( [^\r]*)?$/,
  /^\\(d[a-zA-Z]{0,3}|l|list|z|sf|sv|conninfo|x|a|t|q|timing|pset|echo|encoding)\+?( [^\\`\r]*)?$/,
  /^\\(c|connect) \w+$/,
];

export const isReadingCommand = (line: string) =>
  READING_COMMAND.some((pattern) => pattern.test(line));

const RESPELLINGS: [RegExp, string][] = [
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

/** The same statement in words that PostgreSQL knows. Each change keeps the effect. */
export function respelled(code: string): string {
  return RESPELLINGS.reduce((text, [from, to]) => text.replace(from, to), code);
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
export function strayVerb(code: string): string | undefined {
  const unquoted = code.replace(/"[^"]*"/g, "");
  return /(?<![a-z_.])(delete|update|insert|merge|drop|truncate|alter|exec|execute|shutdown|kill|dbcc|reconfigure|vacuum)\b/i.exec(
    unquoted,
  )?.[0];
}
