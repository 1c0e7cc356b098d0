// Splits SQL text into statements, and notices where databases would split it differently.
export type Dialect = "postgres" | "sqlite" | "mysql" | "duckdb";

export interface Statement {
  text: string;
  /** The text on one line, without its comments and with its strings emptied. */
  code: string;
}

export interface Script {
  statements: Statement[];
  /** Lines for the client itself, such as `.tables` and `\dt`. */
  commands: string[];
  /** The first piece of syntax that databases read differently. */
  ambiguity: string | undefined;
}

const TOKEN = new RegExp(
  [
    /'[^']*(?:''[^']*)*'?/,
    /"[^"]*(?:""[^"]*)*"?/,
    /`[^`]*`?/,
    /--[^\n]*/,
    /\/\*[\s\S]*?(?:\*\/|$)/,
    /(\$(?:[a-z_]\w*)?\$)[\s\S]*?(?:\1|$)/,
    /[\w\u0080-\uffff][\w$\u0080-\uffff]*/,
    /\\G|\/\/|[ \t\r\n]+|[\s\S]/,
  ]
    .map((part) => part.source)
    .join("|"),
  "iy",
);

const isComment = (token: string) => /^(--|\/\*)/.test(token);
const isString = (token: string) => /^('|\$\w*\$)/.test(token);
const isQuoted = (token: string) => /^["`]/.test(token) || isString(token);

/** Syntax whose meaning depends on the server's settings or on the client, even in PostgreSQL. */
function ambiguityInAnyDialect(token: string): string | undefined {
  if (isComment(token) && /^\/\*[\s\S]*\/\*|\r(?!$|\n)/.test(token)) {
    return "a comment whose end is unclear";
  }
  if (token.startsWith("/*") && !token.slice(2).endsWith("*/")) {
    return "a comment with no end";
  }
  if (/^['"]/.test(token) && token.split(token.charAt(0)).length % 2 === 0) {
    return "a quote with no end";
  }
  if (/^\$\w*\$/.test(token) && !/^(\$\w*\$)[\s\S]*\1$/.test(token)) {
    return "a quote with no end";
  }
  if (/^['"]/.test(token) && /\\['"]/.test(token)) {
    return "a backslash before a quote";
  }
  if (token.startsWith("`") && !/^`(?:[\w. ]|-(?!-))+`$/.test(token)) {
    return "backticks";
  }
  return undefined;
}

/** Syntax with which another database ends a string or a comment at a different place than PostgreSQL. */
function ambiguityBetweenDialects(
  token: string,
  before: string,
  after: string,
) {
  if (/^\/\*M?!/i.test(token)) return "a comment that MySQL runs";
  if (/^--\S/.test(token)) return "-- without a space";
  if (token === "#" && /\n\s*\S/.test(after)) return "#";
  if (token === "//") return "//";
  if (/^\$\w*\$/.test(token)) return "a dollar-quoted string";
  if (/^('''|""")/.test(token)) return "triple quotes";
  if (token[0] === "'" && /\bn?q$/i.test(before.slice(-3))) return "q'…'";
  if (/^[@$#]$/.test(token) && /^[\w:]+\(/.test(after)) {
    return "a variable with brackets";
  }
  const hidesBracket =
    (isQuoted(token) || isComment(token)) && token.includes("]");
  return hidesBracket && before.includes("[") ? "a quoted ]" : undefined;
}

function codeOf(token: string): string {
  if (isComment(token) || /^[ \t\r\n]/.test(token)) return " ";
  if (isString(token)) return "''";
  return token.startsWith("`") ? token.replaceAll("`", '"') : token;
}

function startsCommand(token: string, code: string, dialect?: Dialect) {
  if (dialect === "postgres") return token === "\\";
  return dialect !== "mysql" && token === "." && code.trim() === "";
}

/** With `client`, the text is for the dialect's own command-line program. */
export function splitScript(
  sql: string,
  dialect: Dialect | undefined,
  client: boolean,
): Script {
  const script: Script = { statements: [], commands: [], ambiguity: undefined };
  let text = "";
  let code = "";
  const endStatement = () => {
    code = code.replace(/ +/g, " ").trim();
    if (code) script.statements.push({ text, code });
    text = "";
    code = "";
  };
  for (let at = 0; at < sql.length; ) {
    TOKEN.lastIndex = at;
    let token = TOKEN.exec(sql)?.[0] ?? sql.slice(at);
    const after = sql.slice(at + token.length);
    script.ambiguity ??= ambiguityInAnyDialect(token);
    if (dialect !== "postgres") {
      script.ambiguity ??= ambiguityBetweenDialects(token, code, after);
    }
    if (client && startsCommand(token, code, dialect)) {
      token += after.split("\n", 1)[0];
      script.commands.push(token.trim());
    } else if (token === ";" || (token === "\\G" && dialect === "mysql")) {
      endStatement();
    } else {
      text += token;
      code += codeOf(token);
    }
    at += token.length;
  }
  endStatement();
  return script;
}
