// Secrets that are known by their own shape, wherever they stand.
import { matchesIn } from "../../text/matches.ts";
import type { Range } from "../../text/range.ts";

const ISSUED_TOKEN = new RegExp(
  String.raw`(?<![\w@-])(?:${[
    String.raw`xox[a-z]-[\w-]{8,}`,
    String.raw`xapp-[\w-]{8,}`,
    "gh[pousr]_[A-Za-z0-9]{16,}",
    String.raw`github_pat_\w{20,}`,
    String.raw`glpat-[\w-]{16,}`,
    String.raw`sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{20,}`,
    String.raw`[sr]k_(?:live|test)_\w{8,}`,
    "whsec_[A-Za-z0-9+/]{16,}={0,2}",
    "(?:npm|hf|desk)_[A-Za-z0-9]{30,}",
    String.raw`hv[sb]\.[\w-]{24,}`,
    "A[KS]IA[A-Z0-9]{16}",
    String.raw`AIza[\w-]{30,}`,
    String.raw`ya29\.[\w-]{20,}`,
    String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
    // A JWT and a Discord token have dots, so they must not stand where a host would.
    String.raw`(?<!//)eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}`,
    String.raw`(?<!//)[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}`,
  ].join("|")})`,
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
