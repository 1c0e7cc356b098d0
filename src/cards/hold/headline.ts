import type { HeadlinePart } from "../../calls/display.ts";
import { code, type Span, untrusted } from "../message/message.ts";
import { safeWords } from "../message/notification.ts";

/** A value that is one plain word runs on with the policy's text. Any other value is set apart as code. */
export function headlineSpans(parts: HeadlinePart[]): Span[] {
  const spans: Span[] = [];
  let words = "";
  const endWords = () => {
    // A platform may set punctuation apart as code, which then runs into the code before it.
    const [start = ""] = /^[:;,.)]* ?/.exec(words) ?? [];
    if (start) spans.push(start);
    words = words.slice(start.length);
    if (words.trim()) spans.push(untrusted(words.trim()));
    if (/\S $/.test(words)) spans.push(" ");
    words = "";
  };
  for (const part of parts) {
    if (typeof part === "string") words += part;
    else if (/^\w+$/.test(part.value)) words += part.value;
    else {
      endWords();
      spans.push(code(part.value));
    }
  }
  endWords();
  return spans;
}

/** A value of several words is quoted, so that it cannot pass for the policy's text. */
export function headlineNotification(parts: HeadlinePart[]): string {
  return parts
    .map((part) => {
      if (typeof part === "string") return part.replace(/[<>*`~|@\p{C}]/gu, "");
      const words = safeWords(part.value.replace(/["“”]/g, "'"));
      return words.includes(" ") ? `“${words}”` : words;
    })
    .join("");
}
