import { projectOf } from "../../calls/call.ts";
import type { HeadlinePart } from "../../calls/display.ts";
import type { Hold } from "../../holds/hold.ts";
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

/** It was written for the call as it was sent, so an edit ends it. */
export const gistOf = ({ gist, edited }: Hold) => (edited ? undefined : gist);

/** What a card begins with: the policy's headline, or else the desk's own words for the call. */
export function leadOf(
  hold: Hold,
  headline?: HeadlinePart[],
): Span[] | undefined {
  const gist = gistOf(hold);
  if (!headline) return gist ? [untrusted(gist)] : undefined;
  const project = hold.workspace
    ? [{ value: projectOf(hold.workspace) }, ": "]
    : [];
  return headlineSpans([...project, ...headline]);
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
