import { LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import { Refusal } from "../refusal.ts";
import { hasOddSpace, misplacedSpaceLine, ODD_SPACE } from "./odd-spaces.ts";
import { quoted } from "./spelling.ts";
import { Field } from "./yaml-field.ts";

const ADD_QUOTES = "Put the value in quotes.";
const INDENT =
  "Line it up with the lines around it, and put quotes around a value that holds a colon.";

const FIXES: Partial<Record<YAMLError["code"], string>> = {
  DUPLICATE_KEY: "Merge the two, or remove one.",
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Line it up, and close any open bracket or quote above it.",
  BLOCK_AS_IMPLICIT_KEY: INDENT,
  MULTILINE_IMPLICIT_KEY: "Write each setting as `key: value`, lined up.",
  BAD_DQ_ESCAPE: "Use single quotes around a value with backslashes.",
  BAD_SCALAR_START: ADD_QUOTES,
  BAD_ALIAS: ADD_QUOTES,
};

function causeOf(error: YAMLError, line: string): string {
  if (line.startsWith("```")) return "this is a Markdown fence. Remove it.";
  if (error.code === "MULTIPLE_DOCS") {
    return "a second YAML document starts here. Remove the `---`.";
  }
  const fix =
    FIXES[error.code] ??
    "Check the indentation, and put quotes around a value that holds punctuation.";
  return `this is not valid YAML (${error.message}). ${fix}`;
}

/**
 * The top of a YAML file. Every scalar stays text until its reader says what
 * it is, so a long id is not rounded and `no` is not `false`.
 */
export function parseYaml(text: string, file: string): Field {
  const lines = new LineCounter();
  const plain = text.replace(/\r\n?/g, "\n");
  const document = parseDocument(plain, {
    schema: "failsafe",
    lineCounter: lines,
    prettyErrors: false,
  });
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const textOf = (line: number) => plain.split("\n")[line - 1] ?? "";
  const refusal = (line: number, cause: string) => {
    // A misplaced space changes the file's shape, so its fault shows elsewhere and as something else.
    const oddLine = misplacedSpaceLine(plain);
    if (oddLine) {
      return new Refusal(
        "invalid",
        `${file}:${oddLine}: this line ${ODD_SPACE}`,
      );
    }
    const hint = hasOddSpace(textOf(line)) ? ` This line ${ODD_SPACE}` : "";
    return new Refusal("invalid", `${file}:${line}: ${cause}${hint}`);
  };
  const refuse = (offset: number, cause: string) =>
    refusal(lineAt(offset), cause);

  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const cause = `YAML reads ${quoted(`*${alias.source}`)} as an alias, because it starts with *.`;
      throw refuse(alias.range?.[0] ?? 0, `${cause} ${ADD_QUOTES}`);
    },
    Value(_, node) {
      if (!node.tag?.startsWith("!")) return;
      const cause = `YAML reads ${quoted(node.tag)} as a tag, because it starts with !.`;
      throw refuse(node.range?.[0] ?? 0, `${cause} ${ADD_QUOTES}`);
    },
  });
  const [error] = document.errors;
  if (error) {
    const [at] = error.pos;
    throw refuse(at, causeOf(error, textOf(lineAt(at))));
  }

  const source = { file, document, lineAt, refusal };
  return new Field(source, document.contents, "the file", 1);
}
