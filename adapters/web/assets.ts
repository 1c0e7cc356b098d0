import { readFileSync } from "node:fs";
import type { FastifyInstance } from "fastify";

export const STYLESHEETS = [
  "page.css",
  "controls.css",
  "card.css",
  "batch.css",
  "desk.css",
];

export function addAssets(app: FastifyInstance): void {
  for (const name of [...STYLESHEETS, "icon.svg"]) {
    const bytes = readFileSync(new URL(`assets/${name}`, import.meta.url));
    const type = name.endsWith(".css") ? "text/css" : "image/svg+xml";
    app.get(`/assets/${name}`, (_request, reply) =>
      reply.type(type).header("cache-control", "max-age=600").send(bytes),
    );
  }
}
