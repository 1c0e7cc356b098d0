// Finds secrets inside text. A mask could hide the very thing that a person must judge, so a doubtful
// value is shown. Every pattern is anchored or bounded, which keeps the time linear in the text's length.
import { merged, type Range } from "../text/range.ts";
import { assignedSecrets } from "./assigned.ts";
import { commandSecrets } from "./commands.ts";
import { rangeOf, spansIn } from "./matches.ts";
import { positionalSecrets } from "./positional.ts";
import { manifestSecrets, patchSecrets } from "./stored.ts";
import { ValueReader } from "./value-reader.ts";
import { TOKEN } from "./vocabulary.ts";

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----([^-]*(?:-(?!----)[^-]*){0,10})/dg;
const BASE64 = /(?<!\\)[A-Za-z0-9+/]+={0,2}/g;

/** Tokens that are recognised by their shape alone, such as `ghp_…`. */
export const tokensIn = (text: string) => spansIn(text, TOKEN).map(rangeOf);

function isKeyMaterial(run: string): boolean {
  if (run.endsWith("=") && run.length % 4 === 0) return true;
  const isPath = /^(?:\/[A-Z]?[a-z]+\d*){2,}\/?$/.test(run.slice(0, 200));
  return run.length >= 16 && /[A-Z].*[A-Z]/.test(run) && !isPath;
}

/** Only what looks like key material is masked, because an agent could put a BEGIN line above a command to hide it. */
function privateKeysIn(text: string): Range[] {
  return spansIn(text, PRIVATE_KEY)
    .flatMap((body) => spansIn(body.text, BASE64, body.pos))
    .filter((run) => isKeyMaterial(run.text))
    .map(rangeOf);
}

/** The ranges are sorted and do not overlap. */
export function secretsIn(text: string): Range[] {
  // Most texts are a single word, which can only be a secret by its shape.
  if (!/[\s:=/<]/.test(text)) return tokensIn(text);
  const reader = new ValueReader(text);
  return merged([
    ...tokensIn(text),
    ...privateKeysIn(text),
    ...assignedSecrets(reader),
    ...positionalSecrets(reader),
    ...commandSecrets(text),
    ...patchSecrets(text),
    ...manifestSecrets(text),
  ]);
}
