import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { effectsOfSql } from "../../src/effects/sql/index.ts";
import { effectsIn } from "./judged.ts";

const effects = (sql, options = {}) =>
  [...new Set(effectsOfSql(sql, options).map((each) => each.effect))].sort();

const READS = [
  "select 1",
  "\uFEFFSELECT id,\r\n  name -- who\r\nFROM users;\r\n",
  "select count(*), max(created_at)::date from t group by 1",
  "with recent as (select * from t where at > now() - interval '1 day') table recent",
  "select 'a; delete from t', \"drop\" from t /* ; drop table t */",
  "select data #>> '{a,b}', tags && array['a','b'] from t",
  "select trim(a), extract(year from b) from t where a like 'x\\_%'",
  "explain (analyze, buffers) select * from t",
  "begin; set local statement_timeout = 100; select 1; commit",
  "copy (select 1) to stdout",
  "show search_path",
  "PRAGMA table_info(users)",
  "pragma user_version",
  "explain query plan select * from t where a glob 'x*' limit 5, 10",
  "SHOW FULL COLUMNS FROM `users` LIKE 'a%'",
  "show create table users",
  "describe users",
  "select `id` from `my-shop`.`users` where id = ?",
];

const OTHERS = {
  destroy: [
    "select 1; DELETE FROM users",
    "with gone as (delete from t returning *) select * from gone",
    "select 1 union (with x as (delete from t returning 1) select * from x)",
    "explain analyze delete from t",
    "SELECT 1 END; DELETE FROM t",
    "drop table t",
    "drop database shop",
    "truncate t",
    "update t set a = 1",
    "alter table t drop column a",
    "merge into t using s on true when matched then delete",
    "delete from t limit 1",
  ],
  ship: [
    "insert into t values (1)",
    "insert or replace into t values (1)",
    "update t set a = 1 where id = 2",
    "select * into copy_of_t from t",
    "select 1 into x union select 2",
    "select * from t for update",
    "create table t (a int)",
    "copy t from stdin",
    "commit",
  ],
  secret: ["select * from pg_shadow", "copy pg_authid to stdout"],
  system: ["grant all on t to bob", "alter system set fsync = off"],
  unknown: [
    "select pg_terminate_backend(1)",
    "select (1).pg_terminate_backend",
    "select x.pg_terminate_backend from unnest(array[1]) x",
    "select * from dblink('x', 'delete from t') as t(a int)",
    "select app.count(1)",
    "select 1 operator(app.+) 1",
    "select nextval('s')",
    "select load_extension('x')",
    "select * from t into outfile '/tmp/x'",
    "copy t to program 'sh'",
    "do 'begin end'",
    "call tidy()",
    "set default_transaction_read_only = off",
    "pragma user_version(3)",
    "pragma journal_mode = off",
    "attach 'other.db' as other",
    "show tables where sleep(9)",
    "select 1\0; delete from t",
    ".tables",
  ],
};

/** PostgreSQL finds only a SELECT in each of these. */
const READ_DIFFERENTLY = [
  "SELECT 'a\\', '; DELETE FROM t; -- '",
  "SELECT E'a\\'; DELETE FROM t; -- '",
  "SELECT 1--1; DELETE FROM t",
  "SELECT 1 /*! ; DELETE FROM t */",
  "SELECT 1 /*M! ; DELETE FROM t */",
  "SELECT 1 /* /* */ ; DELETE FROM t; -- */",
  "SELECT 1 # '\n; DELETE FROM t; -- '",
  "SELECT 1 -- \r, '\n; DELETE FROM t; -- '",
  "SELECT $$; DELETE FROM t; $$",
  "SELECT a['] FROM t; DELETE FROM t; -- ']",
  "SELECT 1 `'`; DELETE FROM t; -- '",
  "SELECT @abs('); DELETE FROM t; -- ')",
  "SELECT 1 DELETE FROM t",
];

test.each(READS)("%j only reads", (sql) => {
  expect(effects(sql)).toEqual(["read"]);
});

describe.each(Object.entries(OTHERS))("%s", (effect, statements) => {
  test.each(statements)("is an effect of %j", (sql) => {
    expect(effects(sql)).toContain(effect);
  });
});

test.each(READ_DIFFERENTLY)("%j is unknown without a dialect", (sql) => {
  expect(effects(sql)).toContain("unknown");
});

test("PostgreSQL's own quoting is trusted when the dialect is known", () => {
  const sql = "select $$; delete from t$$ --note";
  expect(effects(sql, { dialect: "postgres" })).toEqual(["read"]);
});

test("a write is an edit only in a local file, and a drop never is", () => {
  const local = { dialect: "sqlite", local: true };
  const create = "create table t (id integer primary key autoincrement)";
  expect(effects(create, local)).toEqual(["edit"]);
  expect(effects(create, { dialect: "sqlite" })).toEqual(["ship"]);
  expect(effects("drop table t", local)).toEqual(["destroy"]);
});

test.each([
  ["sqlite", ".headers on\n.mode column\nselect 1;\n.schema t", "read"],
  ["sqlite", ".tables\ndrop table t", "destroy"],
  ["sqlite", "select 1;\n.shell ls", "unknown"],
  ["sqlite", ".output /etc/hosts", "unknown"],
  ["postgres", "\\dt+ public.*", "read"],
  ["postgres", "\\d t \\! ls", "unknown"],
  ["postgres", "\\echo `ls`", "unknown"],
  ["postgres", "select 'drop table t' \\gexec", "unknown"],
  ["mysql", "show processlist\\G select @@version", "read"],
  ["mysql", "select 1 \\! ls", "unknown"],
  ["mysql", "system ls", "unknown"],
  [
    "duckdb",
    "select * from 'data/a.csv' join read_parquet('b.parquet') using (id)",
    "read",
  ],
  ["duckdb", "select * from read_csv('.env')", "unknown"],
  ["duckdb", 'select * from "https://example.com/a.csv"', "unknown"],
])("%s's client, given %j: %s", (dialect, sql, effect) => {
  expect(effects(sql, { dialect, client: true })).toEqual([effect]);
});

test("a client's SQL is read from a heredoc", () => {
  expect(effectsIn("psql <<'SQL'\nselect 1;\nSQL")).toEqual(["read"]);
  expect(effectsIn("psql <<'SQL'\ndrop table t;\nSQL")).toEqual(["destroy"]);
});

test("SQL too long or too deep is unknown, and the next is read", () => {
  expect(effectsOfSql(`select '${"a".repeat(60_000)}'`)).toEqual([
    { effect: "unknown", says: "Runs SQL that is too long to read" },
  ]);
  expect(effects(`select 1${"+1".repeat(24_000)}`)).toEqual(["unknown"]);
  expect(effects("select 1")).toEqual(["read"]);
});

test("no text before a DELETE on its own line turns it into a read", () => {
  const piece = fc.constantFrom(
    ..."'\"`\\;#[]$\n ",
    "--",
    "/*",
    "*/",
    "a",
    ",",
  );
  const noise = fc.array(piece, { maxLength: 8 });
  fc.assert(
    fc.property(noise, (pieces) => {
      const sql = `select 1 ${pieces.join("")}\n; delete from t`;
      expect(effects(sql)).not.toEqual(["read"]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
