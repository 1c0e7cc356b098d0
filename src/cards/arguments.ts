import type { Args } from "../calls/call.ts";
import type { Json } from "../input/json.ts";
import { escapeOf } from "../text/visible.ts";
import { exactBox, exactJson, exactLine } from "./exact-text.ts";
import { code, counted, type Field, joined } from "./message.ts";

const LONGEST_LABEL = 80;
const LONGEST_BESIDE_LABEL = 48;
const MOST_LIST_ITEMS_IN_A_LINE = 8;
/** Past this many fields, an argument reads better as one piece of JSON. */
const MOST_FIELDS_OF_ONE_ARGUMENT = 24;
const LONGEST_INDENTED_JSON = 20_000;

const PLAIN_KEY = /^[A-Za-z_][\w-]*$/;
const LOOKS_LIKE_ANOTHER_TYPE =
  /^(true|false|null|[-+]?[\d.][\d.,e+-]*|\(empty \w+\))$/;

/** Other keys are quoted, so that `{"a.b": 1}` cannot pass for `{a: {b: 1}}`, nor a key for a label. */
function pathTo(parent: string, key: string): string {
  if (PLAIN_KEY.test(key)) return parent ? `${parent}.${key}` : key;
  const quoted = exactJson(JSON.stringify(key)).replace(/ (?= )/g, escapeOf);
  return `${parent}[${quoted}]`;
}

function field(label: string, rest: Partial<Field>): Field {
  return { kind: "field", label, spans: [], ...rest };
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

/** Text as its author wrote it. What a box cannot show is said in the note. */
export function textField(label: string, text: string): Field {
  if (text === "") return field(label, { spans: ["(empty text)"] });
  if (fitsBesideLabel(text)) {
    const note = LOOKS_LIKE_ANOTHER_TYPE.test(text) ? "text" : undefined;
    return field(label, { spans: [code(text)], note });
  }
  const endsInBreak = text.length > 1 && text.endsWith("\n");
  const body = endsInBreak ? text.slice(0, -1) : text;
  const box = exactBox(body);
  const lines = body.split("\n").length;
  const notes = [
    lines > 1 && counted(lines, "line"),
    endsInBreak && "ends with a line break",
    box !== body && "with escapes",
  ];
  return field(label, {
    box,
    note: notes.filter(Boolean).join(", ") || undefined,
  });
}

function jsonField(label: string, value: Json): Field {
  const compact = JSON.stringify(value);
  const json =
    compact.length > LONGEST_INDENTED_JSON
      ? compact
      : JSON.stringify(value, null, 1);
  return field(label, { note: "JSON", box: exactJson(json) });
}

function* fieldsAt(path: string, value: Json): Generator<Field> {
  if (typeof value === "string") return yield textField(path, value);
  if (value === null || typeof value !== "object") {
    return yield field(path, { spans: [JSON.stringify(value)] });
  }
  const isList = Array.isArray(value);
  const children = Object.entries(value);
  if (children.length === 0) {
    return yield field(path, {
      spans: [isList ? "(empty list)" : "(empty object)"],
    });
  }
  if (
    isList &&
    value.length <= MOST_LIST_ITEMS_IN_A_LINE &&
    value.every(fitsBesideLabel)
  ) {
    const spans = joined(
      value.map((item) => [code(String(item))]),
      ", ",
    );
    return yield field(path, { spans, note: `list of ${value.length}` });
  }
  for (const [key, child] of children) {
    yield* fieldsAt(isList ? `${path}[${key}]` : pathTo(path, key), child);
  }
}

function fieldsOfOne(path: string, value: Json): Field[] {
  const fields: Field[] = [];
  for (const one of fieldsAt(path, value)) {
    if (
      one.label.length > LONGEST_LABEL ||
      fields.length === MOST_FIELDS_OF_ONE_ARGUMENT
    ) {
      return [jsonField(path, value)];
    }
    fields.push(one);
  }
  return fields;
}

/**
 * One field for each value, in the order given. Only text is ever in a box, and every label
 * is outside one, so a value cannot pose as another argument.
 */
export function argumentFields(entries: [string, Json][]): Field[] {
  const fields: Field[] = [];
  const longKeys: [string, Json][] = [];
  for (const [key, value] of entries) {
    const path = pathTo("", key);
    if (path.length > LONGEST_LABEL) longKeys.push([key, value]);
    else fields.push(...fieldsOfOne(path, value));
  }
  if (longKeys.length === 0) return fields;
  const rest: Args = Object.fromEntries(longKeys);
  return [...fields, jsonField("Other arguments", rest)];
}
