// Finds the programs that npm cannot install, and installs them from the system's packages.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** conda-forge builds go here; `desk start` looks here after PATH. */
const LOCAL_PREFIX = fileURLToPath(new URL("../.programs", import.meta.url));

/** Together, and on the oldest Python that the package supports: alone, ruff brings one too new for mypy. */
const PYTHON_CHECKERS = "ruff mypy python=3.11";

const PROGRAMS = {
  redis: {
    commands: ["redis-server", "valkey-server"],
    apt: "redis-server",
    brew: "redis",
    conda: "redis-server",
  },
  chromium: {
    commands: ["chromium", "chromium-browser", "google-chrome"],
    elsewhere: ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"],
    apt: "chromium",
    brew: "--cask google-chrome",
  },
  postgres: {
    commands: ["initdb"],
    elsewhere: [18, 17, 16, 15, 14].flatMap((version) => [
      `/usr/lib/postgresql/${version}/bin/initdb`,
      `/opt/homebrew/opt/postgresql@${version}/bin/initdb`,
    ]),
    apt: "postgresql",
    brew: "postgresql@17",
    conda: "postgresql",
  },
  python: {
    commands: ["python3"],
    apt: "python3",
    brew: "python",
    conda: "python",
  },
  pip: { commands: ["pip3"], apt: "python3-pip", brew: "python", conda: "pip" },
  // Debian 12 has no ruff, and a mypy that is years behind.
  ruff: { commands: ["ruff"], brew: "ruff", conda: PYTHON_CHECKERS },
  mypy: { commands: ["mypy"], brew: "mypy", conda: PYTHON_CHECKERS },
};

function onPath(commands) {
  const folders = process.env.PATH.split(delimiter);
  folders.push(join(LOCAL_PREFIX, "bin"));
  return commands
    .flatMap((command) => folders.map((folder) => join(folder, command)))
    .find(existsSync);
}

/** The full path of a program in the table above, if it is installed. */
export function findProgram(name) {
  const { commands, elsewhere = [] } = PROGRAMS[name];
  return onPath(commands) ?? elsewhere.find(existsSync);
}

function aptCommand(name, sudo) {
  return `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq ${name}`;
}

const isRoot = () => process.getuid() === 0;

/** Whether someone is there to answer. CI may have a terminal, and so may a container's build. */
function isAttended() {
  const isCi = !/^(|0|false)$/i.test(process.env.CI ?? "");
  return process.stdin.isTTY && process.stderr.isTTY && !isCi && !isRoot();
}

/** The install commands that can run here, in the order to try them. */
function installers({ apt, brew, conda }) {
  const found = [];
  if (apt && onPath(["apt-get"])) {
    if (isRoot()) found.push(aptCommand(apt, ""));
    else if (onPath(["sudo"])) {
      // With -n, sudo fails where it would wait for a password.
      found.push(aptCommand(apt, isAttended() ? "sudo " : "sudo -n "));
    }
  }
  if (onPath(["brew"])) found.push(`brew install ${brew}`);
  const mamba = ["micromamba", "mamba", "conda"].find((name) => onPath([name]));
  if (mamba && conda) {
    const verb = existsSync(LOCAL_PREFIX) ? "install" : "create";
    const from = "--override-channels -c conda-forge";
    found.push(`${mamba} ${verb} -y -q -p ./.programs ${from} ${conda}`);
  }
  return found;
}

function install(name) {
  const program = PROGRAMS[name];
  for (const command of installers(program)) {
    if (findProgram(name)) return;
    console.error(`Installing ${program.commands[0]}: ${command}`);
    spawnSync(command, {
      shell: true,
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    });
  }
}

/** Shows every command that may run, and asks once. The end of input is a no. */
async function isAgreed(names) {
  for (const name of names) {
    const program = PROGRAMS[name];
    const commands = installers(program).join("\nor, if that fails:\n  ");
    console.error(
      `${program.commands[0]} is missing. To install it:\n  ${commands}`,
    );
  }
  process.stderr.write("Install now? [Y/n] ");
  const lines = createInterface({ input: process.stdin });
  const { value = "no" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^(y|yes|)$/i.test(value.trim());
}

function explainMissing(name) {
  const { commands, brew, apt } = PROGRAMS[name];
  const onLinux = apt ? `sudo apt-get install ${apt}` : `pipx install ${name}`;
  const byHand =
    process.platform === "darwin" ? `brew install ${brew}` : onLinux;
  console.error(`${commands[0]} is missing. Run this, then try again:`);
  console.error(`  ${byHand}`);
}

export async function ensurePrograms(names) {
  const missing = () => names.filter((name) => !findProgram(name));
  const wanted = missing().filter(
    (name) => installers(PROGRAMS[name]).length > 0,
  );
  if (wanted.length > 0 && (!isAttended() || (await isAgreed(wanted)))) {
    wanted.forEach(install);
  }
  if (missing().length === 0) return;
  missing().forEach(explainMissing);
  process.exit(1);
}
