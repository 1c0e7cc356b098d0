import type { FindingItem } from "../../desk/item.ts";
import { OWN_SOURCE } from "../../findings/finding.ts";
import { type Span, time, untrusted } from "./message.ts";

const ISO_TIME = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)/;

/**
 * The product's own findings are stored once for every reader, with their times in UTC. This lets a
 * surface show each in its reader's zone. It is not for an agent's text, which is shown as it came.
 */
export function withOwnTimes(text: string): Span[] {
  return text.split(ISO_TIME).map((part, index) => {
    const at = index % 2 ? Date.parse(part) : Number.NaN;
    return Number.isNaN(at) ? untrusted(part) : time(at);
  });
}

/** The detail of one of the product's own findings, if it tells a time. */
export function timedDetail({ source, detail = "" }: FindingItem) {
  const isTimed = source === OWN_SOURCE && ISO_TIME.test(detail);
  return isTimed ? withOwnTimes(detail) : undefined;
}
