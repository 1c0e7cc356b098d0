// Compiles the source into a clean dist/, so a removed file leaves nothing behind.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, rmSync } from "node:fs";

const clean = () => rmSync("dist", { recursive: true, force: true });

clean();
const { status } = spawnSync("npm", ["exec", "--no", "--", "tsc"], {
  stdio: "inherit",
});
if (status !== 0) {
  clean();
  process.exit(1);
}
chmodSync("dist/cli/main.js", 0o755);
cpSync("adapters/web/assets", "dist/adapters/web/assets", { recursive: true });
