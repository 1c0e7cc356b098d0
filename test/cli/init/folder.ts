import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { makeService } from "../../support/service.mjs";

/** A folder whose commands reach this fake but have none of its tokens yet. */
export async function folderFor(chat, options = {}) {
  const addresses = Object.entries(chat?.env ?? {}).filter(([name]) =>
    name.endsWith("_URL"),
  );
  const env = { ...Object.fromEntries(addresses), ...options.env };
  const service = await makeService({ ...options, env });
  onTestFinished(() => Promise.all([service.close(), chat?.close()]));
  service.read = (name) => readFileSync(join(service.dir, name), "utf8");
  return service;
}

export function tokenFlags({ env }) {
  return Object.entries(env)
    .filter(([name]) => name.endsWith("_TOKEN"))
    .flatMap(([name, token]) => [
      `--${name.toLowerCase().replaceAll("_", "-")}`,
      token,
    ]);
}
