import type { Field } from "../input/yaml-field.ts";

/** A name with a dot in it, and perhaps a port. A scheme and a final slash are forgiven. */
const HOST =
  /^(?:https?:\/\/)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+(?::\d+)?)\/?$/iu;

function readHost(field: Field): string {
  const [, host] = HOST.exec(field.text().trim()) ?? [];
  if (host && URL.canParse(`https://${host}`))
    return new URL(`https://${host}`).host;
  throw field.wrong(
    "Name one whole host, such as help.example.com, with no path and no *. List each subdomain.",
  );
}

/** The team file's `links`, as `URL` spells hosts. */
export function readLinkHosts(field?: Field): string[] {
  return [...new Set(field?.list().map(readHost))];
}
