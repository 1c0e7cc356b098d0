import { exactPattern } from "../../input/catalogue.ts";
import { hiddenVerb, inPostgresSyntax, withFilesAsTables } from "./dialects.ts";
import { parseSql } from "./parser.ts";
import { type Dialect, type Statement, splitScript } from "./statements.ts";
import {
  type Action,
  actionsInTree,
  DELETES,
  READS,
  unknown,
  WRITES,
} from "./tree.ts";

export interface SqlOptions {
  /** If no dialect is given, the text must mean the same in all of them. */
  dialect?: Dialect;
  /** The database is known to be a file in the workspace or temp. */
  local?: boolean;
  /** The text goes to the dialect's command-line program, which has commands of its own. */
  client?: boolean;
}

const MAX_LENGTH = 50_000;
const READING_STATEMENT = exactPattern("sql.reading-statements", "i");
const READING_COMMAND = exactPattern("sql.reading-commands");

/** SQL that does not parse is still judged by its first word, so that a rule on `destroy` sees every DROP. */
function unparsed(code: string): Action[] {
  const actions = [unknown("Runs SQL that could not be read")];
  if (/^(drop|delete|truncate)\b/i.test(code)) actions.push(DELETES);
  if (/^(insert|update|replace|alter|create)\b/i.test(code))
    actions.push(WRITES);
  return actions;
}

function actionsOf({ text, code }: Statement, dialect?: Dialect): Action[] {
  const mayBeOther = dialect !== "postgres";
  if (mayBeOther && READING_STATEMENT.test(code)) return [READS];
  const asWritten = text.includes("`") && mayBeOther ? code : text;
  const tree =
    parseSql(asWritten) ??
    (mayBeOther ? parseSql(inPostgresSyntax(code)) : undefined);
  if (!tree) return unparsed(code);
  const actions = actionsInTree(tree);
  const onlyReads = actions.every((action) => action.effect === "read");
  const verb = mayBeOther && onlyReads && hiddenVerb(code);
  return verb
    ? [unknown(`Has ${verb} where it may start a statement`)]
    : actions;
}

/** A COMMIT with no BEGIN before it could commit what an earlier call did on the same connection. */
function commitsEarlierWork(statements: Statement[]): boolean {
  const first = statements.find(({ code }) =>
    /^(begin|start|commit|end)\b/i.test(code),
  );
  return /^(commit|end)/i.test(first?.code ?? "");
}

function actionsInScript(sql: string, options: SqlOptions): Action[] {
  if (sql.length > MAX_LENGTH) {
    return [unknown("Runs SQL that is too long to read")];
  }
  const { dialect, client = false } = options;
  const { statements, commands, ambiguity } = splitScript(
    dialect === "duckdb" ? withFilesAsTables(sql) : sql,
    dialect,
    client,
  );
  const actions = statements.flatMap((each) => actionsOf(each, dialect));
  for (const line of commands.filter((each) => !READING_COMMAND.test(each))) {
    actions.push(unknown(`Runs the client's command ${line.split(" ", 1)[0]}`));
  }
  if (commitsEarlierWork(statements)) actions.push(WRITES);
  if (ambiguity) {
    actions.push(
      unknown(`Has SQL that databases read differently: ${ambiguity}`),
    );
  }
  return actions;
}

/** The result is never empty, and includes `read` only if the SQL does nothing else. */
export function effectsOfSql(sql: string, options: SqlOptions = {}): Action[] {
  const actions = actionsInScript(sql.replace(/^\uFEFF/, ""), options);
  const distinct = new Map<string, Action>();
  for (const { effect, says } of actions) {
    if (effect === "read") continue;
    const isEdit = effect === "ship" && options.local;
    distinct.set(says, { effect: isEdit ? "edit" : effect, says });
  }
  return distinct.size > 0 ? [...distinct.values()] : [READS];
}
