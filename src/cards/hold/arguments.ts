// Turns a call's arguments into the fields of its card.

import type { Args } from "../../calls/call.ts";
import { formatted } from "../../calls/display.ts";
import { pairIn } from "../../calls/preview.ts";
import type { Hold } from "../../holds/hold.ts";
import type { Json } from "../../input/json.ts";
import { escapeOf } from "../../text/visible.ts";
import { editField, patchField } from "../diff/fields.ts";
import {
  exactBox,
  exactJson,
  exactLine,
  lineEndingOf,
  SIGNS,
} from "../message/exact-text.ts";
import {
  code,
  counted,
  type Field,
  field,
  joined,
  noteOf,
} from "../message/message.ts";

const LONGEST_LABEL = 80;
const LONGEST_BESIDE_LABEL = 48;
const MOST_LIST_ITEMS_IN_A_LINE = 8;
/** Past this many fields, an argument reads better as one piece of JSON. */
const MOST_FIELDS_OF_ONE_ARGUMENT = 24;
/** A list of edits reads better as diffs, even a long one. */
const MOST_FIELDS_WITH_DIFFS = 150;
const LONGEST_INDENTED_JSON = 20_000;

const PLAIN_KEY = /^[A-Za-z_][\w-]*$/;
/**
 * An argument with such a name is run or saved as it is. Drawn as a patch, lines that run would
 * look removed.
 */
const NEVER_A_PATCH =
  /^(?:command|cmd|script|code|source|sql|query|content|(?:file_?)?text)s?$/i;
const LOOKS_LIKE_ANOTHER_TYPE =
  /^(true|false|null|[-+]?[\d.][\d.,e+-]*|\(empty \w+\))$/;

/** Other keys are quoted, so that `{"a.b": 1}` cannot pass for `{a: {b: 1}}`, nor a key for a label. */
function pathTo(parent: string, key: string): string {
  if (PLAIN_KEY.test(key)) return parent ? `${parent}.${key}` : key;
  const quoted = exactJson(JSON.stringify(key)).replace(/ (?= )/g, escapeOf);
  return `${parent}[${quoted}]`;
}

function fitsBesideLabel(value: Json): boolean {
  return (
    typeof value === "string" &&
    value.length > 0 &&
    value.length <= LONGEST_BESIDE_LABEL &&
    !value.includes("`") &&
    exactLine(value) === value
  );
}

/** Shows a text exactly. After any `remark`, the note says what a box cannot show, such as a final line break. */
export function textField(label: string, text: string, remark?: string): Field {
  if (text === "") return field(label, { spans: ["(empty text)"] });
  if (fitsBesideLabel(text)) {
    const note = noteOf(remark, LOOKS_LIKE_ANOTHER_TYPE.test(text) && "text");
    return field(label, { spans: [code(text)], note });
  }
  const isCrlf = lineEndingOf(text) === "CRLF";
  const plain = isCrlf ? text.replaceAll("\r\n", "\n") : text;
  const endsInBreak = plain.length > 1 && plain.endsWith("\n");
  const body = endsInBreak ? plain.slice(0, -1) : plain;
  const box = exactBox(body);
  const lines = body.split("\n").length;
  const note = noteOf(
    remark,
    lines > 1 && counted(lines, "line"),
    endsInBreak && "ends with a line break",
    isCrlf && "CRLF line endings",
    box.includes(SIGNS.carriageReturn) &&
      `${SIGNS.carriageReturn} is a carriage return`,
    box !== body && "with escapes",
  );
  return field(label, { box, note });
}

function jsonField(label: string, value: Json): Field {
  const compact = JSON.stringify(value);
  const json =
    compact.length > LONGEST_INDENTED_JSON
      ? compact
      : JSON.stringify(value, null, 1);
  return field(label, { note: "JSON", box: exactJson(json) });
}

/** Where a value is in the arguments. */
interface ValuePath {
  label: string;
  keys: string[];
  /** The tool's name says that it applies patches. */
  takesPatches: boolean;
  /** The value at these keys as the policy's `display` formats it, if it does. */
  format(keys: string[]): string | undefined;
}

function inside(parent: ValuePath, key: string, isList = false): ValuePath {
  const label = isList ? `${parent.label}[${key}]` : pathTo(parent.label, key);
  return { ...parent, label, keys: [...parent.keys, key] };
}

/** The fields for an object's members. The old and new text of an edit become one diff. */
function* membersAt(
  parent: ValuePath,
  entries: [string, Json][],
  fieldsOf: (at: ValuePath, value: Json) => Iterable<Field>,
): Generator<Field> {
  const pair = pairIn(entries);
  const label =
    pair &&
    `${pathTo(parent.label, pair.keys[0])} → ${pathTo("", pair.keys[1])}`;
  const isDiff = label && label.length <= LONGEST_LABEL;
  for (const [key, value] of entries) {
    if (!isDiff || !pair.keys.includes(key))
      yield* fieldsOf(inside(parent, key), value);
    else if (key === pair.keys[0]) yield editField(label, ...pair.texts);
  }
}

function* fieldsAt(at: ValuePath, value: Json): Generator<Field> {
  const path = at.label;
  const readable = at.format(at.keys);
  if (readable) {
    const exact = typeof value === "string" ? code(value) : String(value);
    return yield field(path, { spans: [`${readable} (`, exact, ")"] });
  }
  if (typeof value === "string") {
    const key = at.keys.findLast((one) => !/^\d+$/.test(one)) ?? "";
    const mayBePatch = at.takesPatches || !NEVER_A_PATCH.test(key);
    return yield (mayBePatch && patchField(path, value)) ||
      textField(path, value);
  }
  if (value === null || typeof value !== "object") {
    return yield field(path, { spans: [JSON.stringify(value)] });
  }
  const isList = Array.isArray(value);
  const children = Object.entries(value);
  if (children.length === 0) {
    const empty = isList ? "(empty list)" : "(empty object)";
    return yield field(path, { spans: [empty] });
  }
  if (
    isList &&
    value.length <= MOST_LIST_ITEMS_IN_A_LINE &&
    value.every(fitsBesideLabel)
  ) {
    const spans = joined(value.map(String).map(code), ", ");
    return yield field(path, { spans, note: `list of ${value.length}` });
  }
  if (!isList) return yield* membersAt(at, children, fieldsAt);
  for (const [key, child] of children) {
    yield* fieldsAt(inside(at, key, true), child);
  }
}

/** The fields of one top-level argument, or a single JSON field if they would be too many. */
function fieldsOfOne(at: ValuePath, value: Json): Field[] {
  const fields: Field[] = [];
  let most = MOST_FIELDS_OF_ONE_ARGUMENT;
  for (const one of fieldsAt(at, value)) {
    if (one.diff) most = MOST_FIELDS_WITH_DIFFS;
    if (one.label.length > LONGEST_LABEL || fields.length === most) {
      return [jsonField(at.label, value)];
    }
    fields.push(one);
  }
  return fields;
}

/**
 * One field for each value, in the order given. Only text is ever in a box, and every label
 * is outside one, so a value cannot pose as another argument.
 */
export function argumentFields(
  entries: [string, Json][],
  { display, action }: Pick<Hold, "display" | "action">,
  args: Args = Object.fromEntries(entries),
): Field[] {
  const top: ValuePath = {
    label: "",
    keys: [],
    takesPatches: /(?<!dis)patch|diff/i.test(action),
    format: (keys) => display && formatted(display, args, keys),
  };
  const isLong = ([key]: [string, Json]) =>
    pathTo("", key).length > LONGEST_LABEL;
  const labelled = entries.filter((one) => !isLong(one));
  const fields = [...membersAt(top, labelled, fieldsOfOne)];
  if (labelled.length === entries.length) return fields;
  const rest: Args = Object.fromEntries(entries.filter(isLong));
  return [...fields, jsonField("Other arguments", rest)];
}
