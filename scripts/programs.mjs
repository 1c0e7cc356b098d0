// Finds the programs that npm cannot install, and installs them from the system's packages.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** conda-forge builds go here; `desk start` looks here after PATH. */
const LOCAL_PREFIX = fileURLToPath(new URL("../.programs", import.meta.url));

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

/** The install commands that can run here without asking for a password. */
function installers({ apt, brew, conda }) {
  const found = [];
  if (onPath(["apt-get"])) {
    if (process.getuid() === 0) found.push(aptCommand(apt, ""));
    else if (spawnSync("sudo", ["-n", "true"]).status === 0) {
      found.push(aptCommand(apt, "sudo "));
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

export function ensureProgram(name) {
  if (findProgram(name)) return;
  const program = PROGRAMS[name];
  for (const command of installers(program)) {
    console.error(`${program.commands[0]} is missing. Installing: ${command}`);
    spawnSync(command, {
      shell: true,
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    });
    if (findProgram(name)) return;
  }
  const byHand =
    process.platform === "darwin"
      ? `brew install ${program.brew}`
      : `sudo apt-get install ${program.apt}`;
  console.error(`${program.commands[0]} is missing. Run this, then try again:`);
  console.error(`  ${byHand}`);
  process.exit(1);
}
