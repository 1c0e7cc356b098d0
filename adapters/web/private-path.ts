// A browser sends a cookie to every port of a host. So a session's cookie is set for a random
// path, `/s/KEY`, which another server cannot guess, and the same pages are served below that path.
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
