// Controls, format characters, odd spaces and other code points that draw nothing.
// The ideographic space is ordinary in Chinese and Japanese.
const HIDDEN = String.raw`[[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800]--[ \n\t\u3000]]`;

// These scripts need a joiner or non-joiner between letters to spell ordinary words.
const JOINING = ["Arab", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml"]
  .concat("Telu", "Knda", "Mlym", "Sinh")
  .map((script) => String.raw`\p{scx=${script}}`)
  .join("");
const JOINER = String.raw`(?<=[${JOINING}])[\u200C\u200D](?=[${JOINING}])`;
const TYPED_ESCAPE = String.raw`\\u(?:([0-9A-F]{4})|\{([0-9A-F]{5})\})`;

const isHidden = new RegExp(HIDDEN, "v");
const needsWork = new RegExp(`${HIDDEN}|${TYPED_ESCAPE}`, "v");

// Made on first use: the set of all emoji takes long to build, and most text needs no escape.
let pieces: RegExp | undefined;

function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}

/**
 * Writes invisible and direction-changing characters as escapes, such as `\u202E`.
 * Line feeds and tabs stay. Apply it once, where the text is shown.
 */
export function visible(text: string): string {
  if (!needsWork.test(text)) return text;
  pieces ??= new RegExp(
    String.raw`((?=\p{Emoji})\p{RGI_Emoji}|${JOINER})|${TYPED_ESCAPE}|${HIDDEN}`,
    "gv",
  );
  return text.replace(pieces, (piece, ordinary, short, long) => {
    if (ordinary) return piece;
    if (!short && !long) return escapeOf(piece);
    // Typed text must not pass for one of our escapes.
    const named = String.fromCodePoint(Number.parseInt(short ?? long, 16));
    const imitates = named === "\\" || isHidden.test(named);
    return imitates ? escapeOf("\\") + piece.slice(1) : piece;
  });
}

/** As `visible`, for a place that holds one line. */
export function visibleLine(text: string): string {
  return visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}
