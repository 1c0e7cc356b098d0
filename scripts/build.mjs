// Compiles the source into a clean dist/, so a removed file leaves nothing behind.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, rmSync } from "node:fs";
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
