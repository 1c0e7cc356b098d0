// A browser sends a cookie to every port of a host. To keep the session cookie from other servers,
// it is set for a random path, `/s/KEY`, that they cannot guess. All pages are also served below
// that path.
import { randomBytes } from "node:crypto";
import type { FastifyRequest } from "fastify";

const PRIVATE_PATH = /^\/s\/[0-9a-f]{32}(?=\/)/;

export const newPrivatePath = () => `/s/${randomBytes(16).toString("hex")}`;

export const withoutPrivatePath = (url: string) =>
  url.replace(PRIVATE_PATH, "");

/** Empty for a request to a public address. */
export function privatePathOf({ originalUrl }: FastifyRequest): string {
  return PRIVATE_PATH.exec(originalUrl)?.[0] ?? "";
}
