import type { FastifyRequest } from "fastify";
import { z } from "zod";

/** Only a path of this site, so that no form can lead elsewhere. */
export const localPath = z
  .string()
  .regex(/^\/(?:[\w-][\w/-]*(?:\.csv)?)?(?:\?[!-~]*)?$/)
  .catch("/");
const sent = z.object({ here: localPath }).catch({ here: "/" });

/** These tell of one visit, and not of the page. */
const PASSING = ["pressed", "answered", "live"];

export function withQuery(
  address: string,
  values: Record<string, string | number | undefined>,
): string {
  const { pathname, searchParams } = new URL(address, "http://desk");
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) searchParams.delete(name);
    else searchParams.set(name, String(value));
  }
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
}

/** The page that the person is on. For a form, it is the one that the form names in `here`. */
export function currentPath({ method, url, body }: FastifyRequest): string {
  if (method === "POST") return sent.parse(body).here;
  const without = Object.fromEntries(PASSING.map((name) => [name, undefined]));
  return withQuery(localPath.parse(url), without);
}
