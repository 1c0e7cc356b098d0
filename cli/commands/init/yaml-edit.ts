import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  Pair,
  parseDocument,
  Scalar,
  stringify,
  YAMLMap,
  YAMLSeq,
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

const unsafe = () =>
  new Refusal(
    "invalid",
    "that place is written in a way that cannot be edited safely.",
  );

/** Puts a fresh node in the place of a scalar, with its anchor and comments. */
function replacing(node: unknown, fresh: object) {
  const old = node ?? new Scalar(null);
  if (!isScalar(old)) throw unsafe();
  const { anchor, comment, commentBefore } = old;
  return Object.assign(fresh, { anchor, comment, commentBefore });
}

const isEmpty = (node: unknown) =>
  !node || (isScalar(node) && node.value === null);

type Change = (node: unknown) => unknown;

function edited(
  node: unknown,
  [key, ...rest]: string[],
  change: Change,
): unknown {
  if (key === undefined) return change(node);
  if (isMap(node)) {
    const pair = node.items.find(
      (one) => String(one.key).trim().toLowerCase() === key,
    );
    if (pair) pair.value = edited(pair.value, rest, change);
    else node.add(new Pair(scalar(key), edited(null, rest, change)));
    return node;
  }
  if (!isEmpty(node)) throw unsafe();
  return edited(replacing(node, parse("{}").contents), [key, ...rest], change);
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

/** Changes one node, keeping comments, quotes, indent and line ends. Keys are given in lower case. */
function withChange(text: string, path: string[], change: Change): string {
  const document = parse(text);
  const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
  const format = { indent, lineWidth: 0 };
  const before = document.toString(format);
  document.contents ??= new YAMLMap();
  edited(document.contents, path, change);
  const after = document.toString(format);
  if (after === before) return text;
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = withOriginalSpacing(after, before, text.slice(bom.length));
  return bom + lines.join(text.includes("\r\n") ? "\r\n" : "\n");
}

export function withValue(text: string, path: string[], value: string): string {
  return withChange(text, path, (node) => replacing(node, scalar(value)));
}

/** Adds an item to a list, which may be missing, empty or written as one value. */
export function withItem(text: string, path: string[], item: string): string {
  return withChange(text, path, (node) => {
    // An anchored list is also some other list, such as the managers.
    if (isNode(node) && node.anchor) throw unsafe();
    if (isSeq(node)) {
      node.add(scalar(item));
      return node;
    }
    const list = Object.assign(new YAMLSeq(), { flow: true });
    if (isScalar(node) && !isEmpty(node)) list.add(scalar(String(node.value)));
    list.add(scalar(item));
    return replacing(node, list);
  });
}
