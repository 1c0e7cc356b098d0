import { shorten } from "../text/shorten.ts";
import { type Field, field, joined, link } from "./message/message.ts";

const LONGEST_PATH = 40;

/** The label is the whole host and then only characters that are markup nowhere. */
function labelOf(address: string): string {
  const { host, pathname } = new URL(address);
  const path = pathname.replace(/[^\w./-].*/, "…").replace(/^\/$/, "");
  return host + shorten(path, LONGEST_PATH);
}

/** The links among an agent's words, as `linksIn` gives them. The words themselves stay exact text. */
export function linksField(addresses: string[] = []): Field[] {
  if (addresses.length === 0) return [];
  const spans = joined(addresses.map((one) => link(one, labelOf(one))));
  return [field(addresses.length === 1 ? "Link" : "Links", { spans })];
}
