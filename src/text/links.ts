// Finds the addresses in an agent's text that may be links, because the team file names their host.
// Anything that a browser and a reader could take differently stays text.

const MOST_LINKS = 3;
const LONGEST_ADDRESS = 400;

/** A word that starts with a scheme. One that starts inside another address is not matched. */
const CANDIDATE = /(?<![^\s"'(<[])https?:\/\/[^\s"<>]+/gi;
/** It has no room for a user name before the host, a backslash, an invisible character, markup or a mask. */
const PLAIN_ADDRESS =
  /^https?:\/\/[a-z\d.-]+(?::\d+)?(?<rest>[/?#][\p{L}\p{N}_.~/?#=&%+:,;@!$-]*)?$/iu;
/** An address with another inside it may be a redirect. */
const INNER_ADDRESS = /(?:\/|%2f|%5c){2}/i;

function linkOf(word: string, hosts: readonly string[]): string | undefined {
  if (word.length > LONGEST_ADDRESS) return undefined;
  const address = word.replace(/[.,;:!?')\]]+$/, "");
  const match = PLAIN_ADDRESS.exec(address);
  if (!match || !URL.canParse(address)) return undefined;
  if (INNER_ADDRESS.test(match.groups?.rest ?? "")) return undefined;
  const { host, href } = new URL(address);
  return hosts.includes(host) && href.length <= LONGEST_ADDRESS
    ? href
    : undefined;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value
    ? Object.values(value).flatMap(textsIn)
    : [];
}

/** The first few addresses of these hosts in any text of `value`, at any depth. */
export function linksIn(
  value: unknown,
  hosts: readonly string[] = [],
): string[] {
  if (hosts.length === 0) return [];
  const words = textsIn(value).flatMap((text) => text.match(CANDIDATE) ?? []);
  const links = new Set(words.flatMap((word) => linkOf(word, hosts) ?? []));
  return [...links].slice(0, MOST_LINKS);
}
