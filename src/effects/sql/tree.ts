// Finds what a statement does from PostgreSQL's syntax tree.
import { exactPattern, searchPattern } from "../../input/catalogue.ts";
import type { Effect } from "../effect.ts";

/** One thing that a statement does. A write is `ship`, since the database could be anywhere. */
export interface Action {
  effect: Effect;
  says: string;
}

/** The few fields of PostgreSQL's nodes that matter here. */
interface Node {
  funcname?: Name[];
  fields?: Name[];
  indirection?: Name[];
  name?: string | Name[];
  relname?: string;
  schemaname?: string;
  kind?: string;
  subtype?: string;
  commandType?: string;
  whereClause?: object;
  filename?: string;
  is_from?: boolean;
}
type Name = { String?: { sval: string } };

export const unknown = (says: string): Action => ({ effect: "unknown", says });
const writes = (says: string): Action => ({ effect: "ship", says });
const destroys = (says: string): Action => ({ effect: "destroy", says });

export const READS: Action = { effect: "read", says: "Reads from a database" };
export const WRITES = writes("Writes to a database");
export const DELETES = destroys("Deletes from a database");

const SESSION_SETTING = exactPattern("sql.session-settings", "i");
const HARMLESS_FUNCTION = exactPattern("sql.harmless-functions");
const CREDENTIAL_TABLE = searchPattern("sql.credential-tables", "i");
/** PostgreSQL reads `x.f` as `f(x)` when there is no such column. */
const FUNCTION_AS_COLUMN =
  /^(pg_|lo_|dblink|nextval$|setseed$|ts_stat$|query_to_)/i;
const SERVER_STATEMENT =
  /^(AlterSystem|(Create|Alter|Drop)Role|AlterRoleSet|Grant|GrantRole|Load)Stmt$/;
const SCHEMA_STATEMENT =
  /^(Create|Alter|Index|View|Rename|Comment|Vacuum|Reindex|Refresh|Cluster)/;

const partsOf = (names: Name[] = []) =>
  names.flatMap((name) => name.String?.sval ?? []);

function call(name: string): Action | undefined {
  // In any other schema, as in `app.count`, the function is user-defined.
  return HARMLESS_FUNCTION.test(name.replace(/^pg_catalog\./, ""))
    ? undefined
    : unknown(`Calls the SQL function ${name}, which may do more than read`);
}

function table({ schemaname, relname = "" }: Node): Action | undefined {
  const name = schemaname ? `${schemaname}.${relname}` : relname;
  if (CREDENTIAL_TABLE.test(name)) {
    return { effect: "secret", says: `Reads credentials from ${name}` };
  }
  // DuckDB opens a table with such a name as a file or a URL.
  return /[/:]|^\.|\.json$/.test(relname)
    ? unknown(`Reads ${relname}, which may be a file`)
    : undefined;
}

function copy(node: Node): Action {
  if (node.filename) return unknown("Copies through a file or a program");
  return node.is_from ? WRITES : READS;
}

const BY_NODE: Record<string, (node: Node) => Action | undefined> = {
  SelectStmt: () => READS,
  ExplainStmt: () => READS,
  VariableShowStmt: () => READS,
  TransactionStmt: ({ kind = "" }) =>
    /PREPARE/.test(kind) ? WRITES : undefined,
  VariableSetStmt: ({ name = "every setting" }) =>
    SESSION_SETTING.test(String(name))
      ? undefined
      : unknown(`Sets ${name} in a database`),
  CopyStmt: copy,
  InsertStmt: () => WRITES,
  MergeStmt: () => WRITES,
  intoClause: () => WRITES,
  LockingClause: () => writes("Locks rows of a database"),
  UpdateStmt: ({ whereClause }) =>
    whereClause ? WRITES : destroys("Overwrites every row of a table"),
  DeleteStmt: () => DELETES,
  MergeWhenClause: ({ commandType }) =>
    commandType === "CMD_DELETE" ? DELETES : undefined,
  TruncateStmt: () => destroys("Empties a table"),
  AlterTableCmd: ({ subtype }) =>
    subtype === "AT_DropColumn" ? destroys("Drops a column") : undefined,
  FuncCall: ({ funcname }) => call(partsOf(funcname).join(".")),
  A_Indirection: ({ indirection }) =>
    partsOf(indirection).map(call).find(Boolean),
  ColumnRef: ({ fields }) => {
    const last = partsOf(fields).slice(1).at(-1) ?? "";
    return FUNCTION_AS_COLUMN.test(last) ? call(last) : undefined;
  },
  A_Expr: ({ name }) =>
    Array.isArray(name) && name.length > 1 && partsOf(name)[0] !== "pg_catalog"
      ? unknown("Uses an operator that the database defines")
      : undefined,
  RangeVar: table,
  relation: table,
};

function otherStatement(type: string): Action {
  if (SERVER_STATEMENT.test(type)) {
    return { effect: "system", says: "Changes a database's users or settings" };
  }
  if (type.startsWith("Drop")) return destroys("Drops part of a database");
  if (SCHEMA_STATEMENT.test(type)) {
    return writes("Changes a database's schema");
  }
  return unknown("Runs SQL whose effect is unknown");
}

function actionOf(type: string, node: Node): Action | undefined {
  if (Object.hasOwn(BY_NODE, type)) return BY_NODE[type]?.(node);
  return /^[A-Z]\w*Stmt$/.test(type) ? otherStatement(type) : undefined;
}

/** Every node counts: a SELECT may hold a DELETE, an INTO or a lock at any depth. */
export function actionsInTree(tree: object): Action[] {
  const actions: Action[] = [];
  const queue = [tree];
  for (const parent of queue) {
    for (const [type, node] of Object.entries(parent)) {
      if (typeof node !== "object" || node === null) continue;
      const action = actionOf(type, node);
      if (action) actions.push(action);
      queue.push(node);
    }
  }
  return actions;
}
