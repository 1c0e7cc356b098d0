import { formatDuration } from "../../time/duration.ts";
import type { Block, Span } from "./message.ts";

function spanText(span: Span, now: number): string {
  if (typeof span === "string") return span;
  switch (span.kind) {
    case "untrusted":
      return span.text;
    case "mention":
      return span.person.name;
    case "link":
      return span.url;
    case "time":
      return span.style === "clock"
        ? utcTime(span.at)
        : relativeTime(span.at, now);
  }
}

export function relativeTime(at: number, now: number): string {
  const gap = formatDuration(Math.abs(at - now));
  return at >= now ? `in ${gap}` : `${gap} ago`;
}

export function utcTime(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** Plain text sets a value apart with backticks. A value beside a label never contains one. */
function valueText(span: Span, now: number): string {
  const text = spanText(span, now);
  return typeof span !== "string" && span.kind === "untrusted"
    ? `\`${text}\``
    : text;
}

function blockText(block: Block, now: number): string[] {
  switch (block.kind) {
    case "line":
      return [block.spans.map((span) => spanText(span, now)).join("")];
    case "field": {
      const note = block.note ? ` (${block.note})` : "";
      const value = block.spans.map((span) => valueText(span, now)).join("");
      const label = `  ${block.label}${note}:${value && ` ${value}`}`;
      if (block.box === undefined) return [label];
      return [label, `  │ ${block.box.replaceAll("\n", "\n  │ ")}`];
    }
    case "divider":
      return [""];
    case "buttons":
      return [];
  }
}

/** For a terminal or a text file. Each line of a box starts with a bar, so none can pass for a label. */
export function plainText(blocks: Block[], now: number): string {
  return blocks.flatMap((block) => blockText(block, now)).join("\n");
}
