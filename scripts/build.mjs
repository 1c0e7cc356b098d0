// Compiles the source into a clean dist/, so a removed file leaves nothing behind.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const clean = () => rmSync("dist", { recursive: true, force: true });

clean();
// Not through `npm exec`, which looks elsewhere during a global install.
const { status } = spawnSync("node_modules/.bin/tsc", {
  stdio: "inherit",
});
if (status !== 0) {
  clean();
  process.exit(1);
}

// The built program reads the catalogue as JSON, which is much quicker than parsing YAML.
function writeCatalogue(name, data) {
  writeFileSync(`dist/catalogue/${name}.json`, JSON.stringify(data));
}
mkdirSync("dist/catalogue");
const { parseCatalogueFile } = await import("../dist/src/input/catalogue.js");
for (const name of [
  "places",
  "sandbox",
  "secrets",
  "targets",
  "tools",
  "words",
]) {
  writeCatalogue(name, parseCatalogueFile(`${name}.yaml`).json());
}
// This module needs the files above, so it can only be loaded now.
const { compilePrograms } = await import(
  "../dist/src/effects/catalogue/shipped.js"
);
writeCatalogue("programs", compilePrograms());

const SQL_THREAD = "src/effects/sql/parser-thread.mjs";
cpSync(SQL_THREAD, `dist/${SQL_THREAD}`);

// The hook runs before every tool call, and Node starts one CommonJS file much sooner
// than a graph of modules. What only the other commands need stays outside that file.
await build({
  input: "dist/cli/main.js",
  platform: "node",
  external: [
    /\/program\.js$/,
    /\/autostart\.js$/,
    /\/strict-json\.js$/,
    /^\.\/(settings|transcript)\.js$/,
  ],
  output: { file: "dist/cli/desk.cjs", format: "cjs", codeSplitting: false },
});
chmodSync("dist/cli/main.js", 0o755);
cpSync("adapters/web/assets", "dist/adapters/web/assets", { recursive: true });
chmodSync("dist/cli/desk.cjs", 0o755);
