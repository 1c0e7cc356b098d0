import {
  type Alias,
  isMap,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
  type YAMLMap,
  YAMLParseError,
} from "yaml";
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

function duplicatesIn({ items }: YAMLMap): YAMLError[] {
  const seen = new Set<unknown>();
  return items.flatMap(({ key }) => {
    if (!isScalar(key)) return [];
    const isRepeated = seen.has(key.value);
    seen.add(key.value);
    const [from = 0, to = 0] = key.range ?? [];
    const message = "Map keys must be unique";
    return isRepeated
      ? new YAMLParseError([from, to], "DUPLICATE_KEY", message)
      : [];
  });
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
    uniqueKeys: false,
  });
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const textOf = (line: number) => plain.split("\n")[line - 1] ?? "";
  const refusal = (line: number, cause: string) => {
    // An odd space changes the file's structure, so it is the likely cause of an error anywhere else.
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

  // Aliases and repeated keys are handled here, since the library takes quadratic time over both.
  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  const errors = document.errors.slice(0, 1);
  visit(document, {
    Alias(_, alias) {
      targets.set(alias, anchors.get(alias.source));
      if (anchors.has(alias.source)) return;
      const cause = `YAML reads ${quoted(`*${alias.source}`)} as an alias, because it starts with *.`;
      throw refuse(alias.range?.[0] ?? 0, `${cause} ${ADD_QUOTES}`);
    },
    Value(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (isMap(node)) errors.push(...duplicatesIn(node).slice(0, 1));
      if (!node.tag?.startsWith("!")) return;
      const cause = `YAML reads ${quoted(node.tag)} as a tag, because it starts with !.`;
      throw refuse(node.range?.[0] ?? 0, `${cause} ${ADD_QUOTES}`);
    },
  });
  const [error] = errors.sort((a, b) => a.pos[0] - b.pos[0]);
  if (error) {
    const [at] = error.pos;
    throw refuse(at, causeOf(error, textOf(lineAt(at))));
  }

  const source = { file, targets, lineAt, refusal };
  return new Field(source, document.contents, "the file", 1);
}
