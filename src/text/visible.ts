// Controls, format characters, odd spaces and other code points that draw nothing.
// The ideographic space is ordinary in Chinese and Japanese.
const HIDDEN = String.raw`[[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800]--[ \n\t\u3000]]`;

// These scripts need a joiner or non-joiner between letters to spell ordinary words.
const JOINING = ["Arab", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml"]
  .concat("Telu", "Knda", "Mlym", "Sinh")
  .map((script) => String.raw`\p{scx=${script}}`)
  .join("");
const JOINER = String.raw`(?<=[${JOINING}])[\u200C\u200D](?=[${JOINING}])`;
const REAL_EMOJI = String.raw`\p{RGI_Emoji}`;
const TYPED_ESCAPE = String.raw`\\u(?:([0-9A-F]{4})|\{([0-9A-F]{5})\})`;

const isHidden = new RegExp(HIDDEN, "v");
const needsWork = new RegExp(`${HIDDEN}|${TYPED_ESCAPE}`, "v");

// A sequence that may be one emoji. Such a sequence can contain hidden code points.
const SEQUENCE = String.raw`\p{Emoji}(?:[\uFE0F\u20E3\p{EMod}\u{E0020}-\u{E007F}]|\u200D\p{Emoji}){1,12}`;
const pieces = new RegExp(
  `(${JOINER})|(${SEQUENCE})|${TYPED_ESCAPE}|${HIDDEN}`,
  "gv",
);
const everyHidden = new RegExp(HIDDEN, "gv");

/** The set of real emoji is slow to build and to search, so one text gets this many look-ups. */
const MAX_EMOJI_LOOKUPS = 500;
let realEmoji: RegExp | undefined;

function showSequence(sequence: string, shown: Map<string, string>): string {
  const known = shown.get(sequence);
  if (known) return known;
  const escaped = sequence.replace(everyHidden, escapeOf);
  if (escaped === sequence || shown.size >= MAX_EMOJI_LOOKUPS) return escaped;
  realEmoji ??= new RegExp(`^${REAL_EMOJI}$`, "v");
  const result = realEmoji.test(sequence) ? sequence : escaped;
  shown.set(sequence, result);
  return result;
}

export function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}

/**
 * Writes invisible and direction-changing characters as escapes, such as `\u202E`.
 * Line feeds and tabs stay. Apply it once, where the text is shown.
 */
export function visible(text: string): string {
  if (!needsWork.test(text)) return text;
  const emoji = new Map<string, string>();
  return text.replace(pieces, (piece, joiner, sequence, short, long) => {
    if (joiner) return piece;
    if (sequence) return showSequence(sequence, emoji);
    if (!short && !long) return escapeOf(piece);
    // Typed text must not pass for one of our escapes.
    const named = String.fromCodePoint(Number.parseInt(short ?? long, 16));
    const imitates = named === "\\" || isHidden.test(named);
    return imitates ? escapeOf("\\") + piece.slice(1) : piece;
  });
}

/** A backslash, or anything but printable ASCII, `·` and `…`. Most lines have none, and skip the slower search. */
const UNCOMMON = /[^ -[\]-~·…]/;

/** As `visible`, for a place that holds one line. */
export function visibleLine(text: string): string {
  if (!UNCOMMON.test(text)) return text;
  return visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}
