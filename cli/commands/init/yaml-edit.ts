import {
  isMap,
  isScalar,
  Pair,
  parseDocument,
  Scalar,
  stringify,
  YAMLMap,
} from "yaml";
import { Refusal } from "../../../src/refusal.ts";

/** Numbers are read as text, so that a long unquoted id keeps all its digits. */
const parse = (text: string) =>
  parseDocument<YAMLMap, false>(text, {
    schema: "failsafe",
    customTags: ["null"],
  });

/** The text is quoted if YAML would read it as something else, as with a numeric id. */
const scalar = (text: string) => parse(stringify(text)).contents;

function edited(
  node: unknown,
  [key, ...rest]: string[],
  value: string,
): unknown {
  if (key !== undefined && isMap(node)) {
    const pair = node.items.find(
      (one) => String(one.key).trim().toLowerCase() === key,
    );
    if (pair) pair.value = edited(pair.value, rest, value);
    else node.add(new Pair(scalar(key), edited(null, rest, value)));
    return node;
  }
  const old = node ?? new Scalar(null);
  if (!isScalar(old) || (key !== undefined && old.value !== null)) {
    throw new Refusal(
      "invalid",
      "that place is written in a way that cannot be edited safely.",
    );
  }
  const { anchor, comment, commentBefore } = old;
  const fresh = key === undefined ? scalar(value) : parse("{}").contents;
  Object.assign(fresh, { anchor, comment, commentBefore });
  return key === undefined ? fresh : edited(fresh, [key, ...rest], value);
}

/** The YAML printer normalises spaces, so each line that the edit did not change is restored. */
function withOriginalSpacing(
  after: string,
  before: string,
  text: string,
): string[] {
  const shape = (line: string) => line.replace(/(?<=\S)\s+/g, "");
  const printed = before.split("\n");
  const own = new Map<string | undefined, string>();
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    if (shape(line) === shape(printed[at] ?? "")) own.set(printed[at], line);
  }
  return after.split("\n").map((line) => own.get(line) ?? line);
}

/** Sets one value, keeping comments, quotes, indent and line ends. Keys are given in lower case. */
export function withValue(text: string, path: string[], value: string): string {
  const document = parse(text);
  const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
  const format = { indent, lineWidth: 0 };
  const before = document.toString(format);
  document.contents ??= new YAMLMap();
  edited(document.contents, path, value);
  const after = document.toString(format);
  if (after === before) return text;
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = withOriginalSpacing(after, before, text.slice(bom.length));
  return bom + lines.join(text.includes("\r\n") ? "\r\n" : "\n");
}
