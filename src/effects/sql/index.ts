import {
  isReadingCommand,
  isReadingStatement,
  respelled,
  strayVerb,
  withFilesAsTables,
} from "./dialects.ts";
import { parseSql } from "./parser.ts";
import { type Dialect, type Statement, splitScript } from "./statements.ts";
import {
  type Act,
  actsInTree,
  DELETES,
  READS,
  unknown,
  WRITES,
} from "./tree.ts";

export interface SqlOptions {
  /** Without it, the text must mean the same in every dialect. */
  dialect?: Dialect;
  /** The database is known to be a file in the workspace or temp. */
  local?: boolean;
  /** The text goes to the dialect's command-line program, which has commands of its own. */
  client?: boolean;
}

export interface SqlEffect {
  effect: Exclude<Act["kind"], "write"> | "edit" | "ship";
  says: string;
}

const MAX_LENGTH = 50_000;

/** The first word still counts, so that a rule about deleting sees every DROP. */
function unparsed(code: string): Act[] {
  const acts = [unknown("Runs SQL that could not be read")];
  if (/^(drop|delete|truncate)\b/i.test(code)) acts.push(DELETES);
  if (/^(insert|update|replace|alter|create)\b/i.test(code)) acts.push(WRITES);
  return acts;
}

function actsOf({ text, code }: Statement, dialect?: Dialect): Act[] {
  const mayBeOther = dialect !== "postgres";
  if (mayBeOther && isReadingStatement(code)) return [READS];
  const asWritten = text.includes("`") && mayBeOther ? code : text;
  const tree =
    parseSql(asWritten) ?? (mayBeOther ? parseSql(respelled(code)) : undefined);
  if (!tree) return unparsed(code);
  const acts = actsInTree(tree);
  const onlyReads = acts.every((act) => act.kind === "read");
  const verb = mayBeOther && onlyReads && strayVerb(code);
  return verb ? [unknown(`Has ${verb} where it may start a statement`)] : acts;
}

/** On a connection that stays open, it would keep what an earlier call began. */
function commitsEarlierWork(statements: Statement[]): boolean {
  const first = statements.find(({ code }) =>
    /^(begin|start|commit|end)\b/i.test(code),
  );
  return /^(commit|end)/i.test(first?.code ?? "");
}

function actsInScript(sql: string, options: SqlOptions): Act[] {
  if (sql.length > MAX_LENGTH) {
    return [unknown("Runs SQL that is too long to read")];
  }
  const { dialect, client = false } = options;
  const { statements, commands, doubt } = splitScript(
    dialect === "duckdb" ? withFilesAsTables(sql) : sql,
    dialect,
    client,
  );
  const acts = statements.flatMap((each) => actsOf(each, dialect));
  for (const line of commands.filter((each) => !isReadingCommand(each))) {
    acts.push(unknown(`Runs the client's command ${line.split(" ", 1)[0]}`));
  }
  if (commitsEarlierWork(statements)) acts.push(WRITES);
  if (doubt) {
    acts.push(unknown(`Has SQL that databases read differently: ${doubt}`));
  }
  return acts;
}

/** What the SQL would do. Never empty, and `read` only when that is all. */
export function effectsOfSql(
  sql: string,
  options: SqlOptions = {},
): SqlEffect[] {
  const acts = actsInScript(sql.replace(/^\uFEFF/, ""), options);
  const beyondReading = acts.filter((act) => act.kind !== "read");
  const distinct = new Map(beyondReading.map((act) => [act.says, act]));
  const write = options.local ? "edit" : "ship";
  return (distinct.size > 0 ? [...distinct.values()] : [READS]).map(
    ({ kind, says }) => ({ effect: kind === "write" ? write : kind, says }),
  );
}
