// Text pasted from a web page or a chat can have no-break spaces and the like. They look like plain
// spaces, but YAML treats them as letters.
import { CST, Lexer } from "yaml";

const ODD_SPACES = /(?! )\p{Zs}/gu;
const MARKERS: string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];

export const ODD_SPACE =
  "has a no-break space or the like, as text from a web page does. Type its spaces again.";

export function hasOddSpace(text: string): boolean {
  return text.search(ODD_SPACES) >= 0;
}

/** The line of the first odd space that stands where YAML needs a plain one, so outside values and comments. */
export function misplacedSpaceLine(text: string): number | undefined {
  if (!hasOddSpace(text)) return undefined;
  let at = 0;
  for (const token of new Lexer().lex(text.replace(ODD_SPACES, " "))) {
    if (MARKERS.includes(token)) continue;
    const end = at + token.length;
    if (/^[ \t]+$/.test(token) && hasOddSpace(text.slice(at, end))) {
      return text.slice(0, at).split(/\r\n?|\n/).length;
    }
    at = end;
  }
  return undefined;
}
