// Edits to JSON text that keep its layout and every comment.
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  parseTree,
  visit,
} from "jsonc-parser";

const endOf = ({ offset, length }: Node) => offset + length;

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = parseTree(text);
  return tree && findNodeAtLocation(tree, path);
}

function withValue(text: string, path: JSONPath, value: unknown) {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.includes("\t"),
    tabSize: indent.length,
  };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** Appends to a list, and creates the list if it is missing. */
export function withItem(text: string, path: JSONPath, item: unknown): string {
  return nodeAt(text, path)?.type === "array"
    ? withValue(text, [...path, -1], item)
    : withValue(text, path, [item]);
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

function commentsIn(text: string, node: Node): string[] {
  const comments: string[] = [];
  visit(text, {
    onComment(offset, length) {
      if (offset > node.offset && offset < endOf(node))
        comments.push(text.slice(offset, offset + length));
    },
  });
  return comments;
}

/** Removes a value by hand, because the library's removal also deletes the comments in and around it. */
export function withoutValue(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  if (!value) return text;
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const at = siblings.indexOf(node);
  const beforeComma = siblings[at + 1] ? node : siblings[at - 1];

  const lead = /\r?\n[ \t]*$/.exec(text.slice(0, node.offset))?.[0] ?? "";
  const comments = commentsIn(text, node);
  const kept = comments.map((comment) => (lead || " ") + comment).join("");
  // What follows on the line must not end up inside a `//` comment.
  const endsLine = /^,?\r?\n/.test(text.slice(endOf(node)));
  const needsBreak = !endsLine && Boolean(lead || kept);
  const removal = {
    offset: node.offset - lead.length,
    length: lead.length + node.length,
    content: needsBreak ? kept + (lead || "\n") : kept,
  };
  if (!beforeComma) return applyEdits(text, [removal]);
  const offset = commaAfter(text, beforeComma);
  return applyEdits(text, [removal, { offset, length: 1, content: "" }]);
}

/** An object that loses its last value goes too. */
function withoutSetting(text: string, path: JSONPath): string {
  if (!nodeAt(text, path)) return text;
  const rest = withoutValue(text, path);
  const parent = path.slice(0, -1);
  const isEmpty = parent.length > 0 && !nodeAt(rest, parent)?.children?.length;
  return isEmpty ? withoutSetting(rest, parent) : rest;
}

/** Sets these values, each at its dot path, and removes those that are `null`. */
export function withSettings(text: string, values: object = {}): string {
  return Object.entries(values).reduce(
    (edited, [key, value]) =>
      value === null
        ? withoutSetting(edited, key.split("."))
        : withValue(edited, key.split("."), value),
    text,
  );
}
