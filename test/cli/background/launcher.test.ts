import {
  constants,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../adapters/agent/bin.ts";
import { ALLOWED, ownDesk, writeProgram } from "./own-desk.ts";

const PACKAGE = "lib/node_modules/decision-desk";

/** Node.js and the package as nvm lays them out, with the hook installed from there. */
async function underNvm() {
  const it = await ownDesk({ home: "it's $HOME" });
  const version = (name) => join(it.HOME, ".nvm/versions/node", name);
  const old = version("v20.20.0");
  const node = join(old, "bin/node");
  mkdirSync(dirname(node), { recursive: true });
  copyFileSync(process.execPath, node, constants.COPYFILE_FICLONE);
  cpSync(join(ROOT, "dist"), join(old, PACKAGE, "dist"), { recursive: true });
  for (const name of ["node_modules", "policies", "package.json", "examples"])
    symlinkSync(join(ROOT, name), join(old, PACKAGE, name));
  const projectBin = join(it.project, "bin");
  const ran = join(it.top, "ran");
  writeProgram(join(projectBin, "node"), `: > '${ran}'`);
  const env = { PATH: `${projectBin}:${it.env.PATH}` };
  const bin = join(old, PACKAGE, "dist/cli/desk.cjs");
  await it.succeed(["init", "--claude-code"], { node, bin, env });
  return { it, version, old, env, ran };
}

test("the hook follows Node.js and the package to a new version, and skips one that is unfit", async () => {
  const { it, version, old, env } = await underNvm();
  writeProgram(join(version("v18.0.0"), "bin/node"), "echo");
  renameSync(old, version("v22.1.0"));
  expect(await it.read(env)).toEqual(ALLOWED);
  const launcher = /launchers\/[\w-]+\.sh/.exec(it.hookCommand())[0];
  expect(readlinkSync(join(it.config, `${launcher}.node`))).toBe(
    join(version("v22.1.0"), "bin/node"),
  );

  const command = it.hookCommand();
  await it.succeed(["hook", "claude-code", "--install"]);
  expect(it.hookCommand()).toBe(command);
});

test("with its Node.js gone the hook takes the system's, never the project's, and names a package that is gone", async () => {
  const { it, old, env, ran } = await underNvm();
  rmSync(join(old, "bin"), { recursive: true });
  expect(await it.read(env)).toEqual(ALLOWED);
  expect(existsSync(ran)).toBe(false);

  await it.succeed(["stop"]);
  rmSync(old, { recursive: true });
  expect(await it.read(env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("npm install --global"),
  });
});
