import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import type { FastifyInstance } from "fastify";

const FOLDER = new URL("assets/", import.meta.url);
const NAMES = readdirSync(FOLDER);
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** The order matters: the other style sheets override the first two. */
export const STYLESHEETS = [
  ...new Set([
    "page.css",
    "controls.css",
    ...NAMES.filter((name) => name.endsWith(".css")),
  ]),
];

export function addAssets(app: FastifyInstance): void {
  const files = new Map<string, URL | string>(
    NAMES.map((name) => [name, new URL(name, FOLDER)]),
  );
  const { resolve } = createRequire(import.meta.url);
  files.set("idiomorph.js", resolve("idiomorph/dist/idiomorph.esm.js"));
  for (const [name, file] of files) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const bytes = readFileSync(file);
    app.get(`/assets/${name}`, (_request, reply) =>
      reply.type(type).header("cache-control", "max-age=600").send(bytes),
    );
  }
}
