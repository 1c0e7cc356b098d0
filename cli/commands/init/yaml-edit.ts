import {
  isMap,
  isNode,
  isScalar,
  type Pair,
  parseDocument,
  stringify,
  type YAMLMap,
} from "yaml";
import { Refusal } from "../../../src/refusal.ts";

/** Quotes what YAML would read as something else, such as a Discord id. */
const scalar = (text: string) => stringify(text).trimEnd();

/** `a: { b: value }` for the path a, b. */
function entry([key = "", ...rest]: string[], value: string): string {
  const inner = rest.length > 0 ? `{ ${entry(rest, value)} }` : scalar(value);
  return `${scalar(key)}: ${inner}`;
}

const uneditable = () =>
  new Refusal(
    "invalid",
    "that place is written in a way that cannot be edited safely.",
  );

function rangeOf(node: unknown): [number, number, number] {
  if (isNode(node) && node.range) return node.range;
  throw uneditable();
}

function splice(text: string, from: number, to: number, added: string): string {
  return text.slice(0, from) + added + text.slice(to);
}

function append(text: string, map: YAMLMap, added: string): string {
  const [start, end] = rangeOf(map);
  if (map.flow) {
    if (map.items.length === 0) return splice(text, start, end, `{ ${added} }`);
    const [, last] = rangeOf(map.items.at(-1)?.value);
    return splice(text, last, last, `, ${added}`);
  }
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /[ ]*$/.exec(text.slice(0, start))?.[0] ?? "";
  const lastContent = text.slice(0, end).trimEnd().length;
  const lineEnd = lastContent + text.slice(lastContent).search(/\r?\n|$/);
  return splice(text, lineEnd, lineEnd, newline + indent + added);
}

function replace(
  text: string,
  pair: Pair,
  rest: string[],
  value: string,
): string {
  if (!isScalar(pair.value) || (rest.length > 0 && pair.value.value !== null)) {
    throw uneditable();
  }
  const added = rest.length > 0 ? `{ ${entry(rest, value)} }` : scalar(value);
  const [from, to] = rangeOf(pair.value);
  if (to > from) return splice(text, from, to, added);
  const colon = text.indexOf(":", rangeOf(pair.key)[1]) + 1;
  return splice(text, colon, colon, ` ${added}`);
}

function setIn(
  text: string,
  map: YAMLMap,
  path: string[],
  value: string,
): string {
  const [key, ...rest] = path;
  const pair = map.items.find(
    (one) => String(one.key).trim().toLowerCase() === key,
  );
  if (!pair) return append(text, map, entry(path, value));
  return rest.length > 0 && isMap(pair.value)
    ? setIn(text, pair.value, rest, value)
    : replace(text, pair, rest, value);
}

/**
 * Sets one value and leaves every other character as it was. Printing the parsed document again
 * would move comments and change the writer's spacing. Keys are given in lower case.
 */
export function withValue(text: string, path: string[], value: string): string {
  const { contents } = parseDocument(text);
  if (isMap(contents)) return setIn(text, contents, path, value);
  return `${text.trimEnd()}\n${entry(path, value)}\n`;
}
