import { type HeadlinePart, isPlainValue } from "../../calls/display.ts";
import { code, type Span, untrusted } from "../message/message.ts";

/** A value of one plain word reads on with the policy's words. Any other is set apart. */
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

/** Notification text is not always plain text, so what could be markup, a mention or a link stays out. */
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
