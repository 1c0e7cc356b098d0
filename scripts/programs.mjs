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
    conda: '"redis-server>=7"',
    // Ubuntu 22.04 and Debian 11 have Redis 6.
    leastVersion: 7,
  },
  // macOS has a sandbox of its own.
  bubblewrap: {
    commands: ["bwrap", "sandbox-exec"],
    apt: "bubblewrap",
    brew: "bubblewrap",
    conda: "bubblewrap",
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

function onPath(commands, fits = () => true) {
  const folders = process.env.PATH.split(delimiter);
  folders.push(join(LOCAL_PREFIX, "bin"));
  return commands
    .flatMap((command) => folders.map((folder) => join(folder, command)))
    .find((path) => existsSync(path) && fits(path));
}

/** Whether a command prints a major version below `leastVersion`, in the pattern's group. */
function printsOldVersion(leastVersion, [command, ...args], pattern) {
  if (!leastVersion) return false;
  const env = { ...process.env, LC_ALL: "C" };
  const { stdout } = spawnSync(command, args, { env, encoding: "utf8" });
  return Number(pattern.exec(stdout ?? "")?.[1]) < leastVersion;
}

const aptIsTooOld = ({ apt, leastVersion }) =>
  printsOldVersion(
    leastVersion,
    ["apt-cache", "policy", apt],
    /Candidate: (?:\d+:)?(\d+)/,
  );

/** The full path of a program in the table above, if it is installed and new enough. */
export function findProgram(name) {
  const { commands, elsewhere = [], leastVersion } = PROGRAMS[name];
  const isNewEnough = (path) =>
    !printsOldVersion(leastVersion, [path, "--version"], /\bv=(\d+)/);
  return onPath(commands, isNewEnough) ?? elsewhere.find(existsSync);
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
function installers(program) {
  const { apt, brew, conda } = program;
  const found = [];
  if (apt && onPath(["apt-get"]) && !aptIsTooOld(program)) {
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
    for (const step of command.split(" && ")) {
      const { status } = spawnSync(step, {
        shell: true,
        stdio: ["ignore", "ignore", "inherit"],
        env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
      });
      // On a fresh system, only `apt-get update` shows which version apt has.
      if (status !== 0 || !installers(program).includes(command)) break;
    }
  }
}

const titleOf = ({ commands, leastVersion }) =>
  leastVersion ? `${commands[0]} ${leastVersion}.0 or later` : commands[0];

/** Shows every command that may run, and asks once. The end of input is a no. */
async function isAgreed(names) {
  for (const name of names) {
    const program = PROGRAMS[name];
    const commands = installers(program).join("\nor, if that fails:\n  ");
    console.error(
      `${titleOf(program)} is missing. To install it:\n  ${commands}`,
    );
  }
  process.stderr.write("Install now? [Y/n] ");
  const lines = createInterface({ input: process.stdin });
  const { value = "no" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^(y|yes|)$/i.test(value.trim());
}

function explainMissing(name) {
  const program = PROGRAMS[name];
  const { brew, apt } = program;
  if (aptIsTooOld(program)) {
    console.error(
      `${titleOf(program)} is missing, and apt has only an older one. Install it from its maker's own packages, or install micromamba, then try again.`,
    );
    return;
  }
  const onLinux = apt ? `sudo apt-get install ${apt}` : `pipx install ${name}`;
  const byHand =
    process.platform === "darwin" ? `brew install ${brew}` : onLinux;
  console.error(`${titleOf(program)} is missing. Run this, then try again:`);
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
