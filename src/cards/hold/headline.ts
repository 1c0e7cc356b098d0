import { type HeadlinePart, isPlainValue } from "../../calls/display.ts";
import { code, type Span, untrusted } from "../message/message.ts";

/** A value that is one plain word runs on with the policy's text. Any other value is set apart as code. */
export function headlineSpans(parts: HeadlinePart[]): Span[] {
  const spans: Span[] = [];
  let words = "";
  const endWords = () => {
    if (words.startsWith(" ")) spans.push(" ");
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

/**
 * Some platforms read markup in notifications, so anything that could be markup, a mention or a
 * link is left out.
 */
export function headlineNotification(parts: HeadlinePart[]): string {
  const isInert = (value: string) =>
    isPlainValue(value) &&
    !/@(everyone|here|channel)|\.\w+\/|^www\./i.test(value);
  return parts
    .map((part) => {
      if (typeof part === "string") return part.replace(/[<>*`~|@\p{C}]/gu, "");
      return isInert(part.value) ? part.value : "…";
    })
    .join("");
}
