// Secrets that are known by their own shape, wherever they stand.
import { matchesIn } from "../text/matches.ts";
import type { Range } from "../text/range.ts";
import { TOKENS } from "./vocabulary.ts";

/** A Telegram bot's token follows `/bot` in an address. */
const ISSUED_TOKEN = new RegExp(
  String.raw`(?:(?<![\w@-])|(?<=/bot))(?:${TOKENS.shapes.join("|")})`,
  "g",
);

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)([^-]*(?:-(?!----)[^-]*){0,10})/g;
const BASE64 = /(?<!\\)[A-Za-z0-9+/]+={0,2}/g;

/** Only what reads as key material goes: anyone can type a BEGIN line above a command. */
function isKeyMaterial(run: string): boolean {
  if (run.endsWith("=") && run.length % 4 === 0) return true;
  const isPath = /^(?:\/[A-Z]?[a-z]+\d*){2,}\/?$/.test(run.slice(0, 200));
  return run.length >= 16 && /[A-Z].*[A-Z]/.test(run) && !isPath;
}

export const hasIssuedToken = (text: string) => text.search(ISSUED_TOKEN) >= 0;

export function* issuedTokens(text: string): Generator<Range> {
  for (const { 0: token, index } of matchesIn(text, ISSUED_TOKEN)) {
    yield [index, index + token.length];
  }
}

export function* issuedSecrets(text: string): Generator<Range> {
  yield* issuedTokens(text);
  for (const key of matchesIn(text, PRIVATE_KEY)) {
    const [, begin = "", body = ""] = key;
    for (const { 0: run, index } of body.matchAll(BASE64)) {
      const start = key.index + begin.length + index;
      if (isKeyMaterial(run)) yield [start, start + run.length];
    }
  }
}
