// Loaded into the service, since /openapi.json leaves out the web pages.
import { subscribe } from "node:diagnostics_channel";

subscribe("fastify.initialization", ({ fastify }) => {
  fastify.addHook("onRoute", ({ method, url }) => {
    if (url.startsWith("/assets/")) return;
    for (const name of [method].flat()) {
      if (name !== "HEAD") console.log(`route ${name} ${url}`);
    }
  });
});
