import { type JSONPath, printParseErrorCode, visit } from "jsonc-parser";
import { isSafeNumber } from "lossless-json";
import { Refusal } from "../refusal.ts";
import type { Json } from "./json.ts";

export const MAX_CALL_BYTES = 1024 * 1024;
const MAX_DEPTH = 32;

/** More than any call can have. It bounds memory, since a parsed `{}` takes twenty times its text's size. */
const MAX_VALUES = 600_000;

const SYNTAX_FAULTS: Record<string, string> = {
  InvalidCommentToken: "a comment",
  PropertyNameExpected: "a comma too many, or a key without double quotes,",
  ValueExpected: "a comma too many, or a missing value,",
  InvalidSymbol: "text without double quotes around it",
};

const LONE_SURROGATE = /\p{Cs}/u;

function refuse(path: JSONPath, problem: string): never {
  const place = path.join(".").slice(0, 200) || "The JSON";
  throw new Refusal("invalid", `${place} ${problem}`);
}

function checkText(text: string, path: () => JSONPath): void {
  if (!LONE_SURROGATE.test(text)) return;
  refuse(path(), "holds half of a surrogate pair. Send whole characters.");
}

function check(text: string): void {
  const open: Set<string>[] = [];
  let values = 0;
  const count = () => {
    if (++values <= MAX_VALUES) return;
    throw new Refusal(
      "too_large",
      `The JSON is over the limit of ${MAX_VALUES} values.`,
    );
  };
  const begin = () => {
    count();
    if (open.push(new Set()) <= MAX_DEPTH) return;
    throw new Refusal(
      "invalid",
      `The JSON is nested too deeply: the limit is ${MAX_DEPTH} levels of nesting.`,
    );
  };
  const end = () => void open.pop();
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty(key, _offset, _length, _line, _column, path) {
      checkText(key, path);
      const keys = open.at(-1);
      if (keys?.has(key)) {
        refuse([...path(), key], "is a duplicate key. Give each key once.");
      }
      keys?.add(key);
    },
    onLiteralValue(value, offset, length, _line, _column, path) {
      count();
      if (typeof value === "string") checkText(value, path);
      if (typeof value !== "number") return;
      if (isSafeNumber(text.slice(offset, offset + length))) return;
      refuse(path(), "is a number that would be rounded. Send it as a string.");
    },
    onError(code, _offset, _length, line, column) {
      const place = `line ${line + 1}, column ${column + 1}`;
      const name = printParseErrorCode(code);
      const fault =
        SYNTAX_FAULTS[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
      throw new Refusal(
        "invalid",
        `This is not valid JSON: ${fault} at ${place}.`,
      );
    },
  };
  visit(text, visitor, { disallowComments: true });
}

/** JSON.parse, but it refuses whatever would let two different calls look the same. */
export function parseStrictJson(text: string): Json {
  check(text);
  return JSON.parse(text);
}
