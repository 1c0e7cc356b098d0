import { RE2JS } from "re2js";
import { messageOf } from "../../refusal.ts";

/** A pattern that cannot be used. The loader adds the file and line. */
export class PatternError extends Error {}

// RE2's own \s lacks \v and every space outside ASCII.
const SPACE = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const NOT_SPACE = String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`;
const ANYTHING = String.raw`\x00-\x{10ffff}`;
const DOT = String.raw`[^\n\r\x{2028}\x{2029}]`;

const ESCAPE = String.raw`\\(?:u[dD][89abAB]\w\w\\u\w{4}|u\{\w+\}|u\w{4}|x\w\w|c[a-zA-Z]|[pP]\{[^}]*\}|[^])`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\(\?<?[=!]|\(\?<[^>]*>|\.`,
  "g",
);
const CLASS_TOKEN = new RegExp(String.raw`(?<=\\[sSdDwW])-|${ESCAPE}|\[`, "g");

const codePoint = (code = 0) => `\\x{${code.toString(16)}}`;

function translateEscape(token: string, inClass: boolean): string {
  const letter = token.charAt(1);
  const rest = token.slice(2);
  if (letter === "s") return inClass ? SPACE : `[${SPACE}]`;
  if (letter === "S") return inClass ? NOT_SPACE : `[^${SPACE}]`;
  if (letter === "b" && inClass) return codePoint(8);
  if (letter === "0") return codePoint(0);
  if (letter === "c" && rest) return codePoint(rest.charCodeAt(0) % 32);
  if (letter === "u" && rest.startsWith("{")) return `\\x${rest}`;
  if (letter === "u" && rest) {
    const units = rest.split("\\u").map((hex) => Number.parseInt(hex, 16));
    return codePoint(String.fromCharCode(...units).codePointAt(0));
  }
  if (/[pP]/.test(letter) && rest) return token.replace(/\w+=/, "");
  if (/[1-9k]/.test(letter)) {
    throw new PatternError(
      "a back-reference cannot run in linear time. Spell the cases out, or use a second condition with `negate: true`.",
    );
  }
  if (/[bBdDwWfnrtvx]/.test(letter)) return token;
  if (/[a-zA-Z]/.test(letter)) {
    throw new PatternError(
      `${token} has no meaning in a JavaScript regex. Remove the backslash, or use ^ and $ for the ends.`,
    );
  }
  return codePoint(letter.codePointAt(0));
}

function translateClass(token: string): string {
  if (token === "[]") return `[^${ANYTHING}]`;
  if (token === "[^]") return `[${ANYTHING}]`;
  const members = token
    .slice(1, -1)
    .replace(CLASS_TOKEN, (one) =>
      one.length === 1 ? `\\${one}` : translateEscape(one, true),
    );
  return `[${members}]`;
}

function translate(source: string, dotAll: boolean): string {
  return source.replace(TOKEN, (token) => {
    if (token === ".") return dotAll ? `[${ANYTHING}]` : DOT;
    if (token.startsWith("\\")) return translateEscape(token, false);
    if (token.startsWith("[")) return translateClass(token);
    if (token.endsWith(">")) return "(?:";
    throw new PatternError(
      "look-around cannot run in linear time. Use a second condition with `negate: true`.",
    );
  });
}

/** A test with the meaning of JavaScript's `/source/i`, on an engine that never backtracks. */
export function compileRegex(
  source: string,
  flags: string,
): (text: string) => boolean {
  if (/[^imsu]/.test(flags)) {
    throw new PatternError(
      `it reads as a regex with the flags "${flags}", and only i, m, s and u exist. If it is a path, add \`as: path\`.`,
    );
  }
  const multiline = flags.includes("m");
  try {
    new RegExp(source, flags);
    const regex = RE2JS.compile(
      translate(source, flags.includes("s")),
      RE2JS.CASE_INSENSITIVE | (multiline ? RE2JS.MULTILINE : 0),
    );
    if (!multiline) return (text) => regex.test(text);
    // To RE2, only \n ends a line.
    return (text) =>
      regex.test(text) || regex.test(text.replace(/[\r\u2028\u2029]/g, "\n"));
  } catch (error) {
    if (error instanceof PatternError) throw error;
    const cause = messageOf(error).replace(/^Invalid regular.*: /s, "");
    throw new PatternError(
      `it is not a valid regex (${cause}). Correct it, or put a backslash before a character that is meant as itself.`,
    );
  }
}
