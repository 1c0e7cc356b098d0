// Installs and controls a desk as a user's service: with launchd on macOS, and otherwise with systemd.
import { execFile } from "node:child_process";
import { closeSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import escapeHtml from "escape-html";
import { writePrivately } from "../../src/config/private-file.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { Refusal } from "../../src/refusal.ts";
import { shortHash } from "../../src/text/hash.ts";
import { SECOND } from "../../src/time/duration.ts";
import { logsOf, openLog } from "./logs.ts";

export const OWN_SERVICE = "decision-desk";
const RESTART_SECONDS = 10;
const TIMEOUT_MS = 40 * SECOND;

interface ServiceDefinition {
  command: string[];
  folder: string;
  variables: Record<string, string>;
}

/** One desk's service, whether or not it is installed. */
export interface Service {
  manager: string;
  file: string;
  /** Where a person finds its log. */
  log: string;
  /** Writes the file, and has the service run at each login. */
  install(definition: ServiceDefinition): Promise<void>;
  uninstall(): Promise<void>;
  start(): Promise<void>;
  /** The service stays stopped until `start` or the next login. */
  stop(): Promise<void>;
  isActive(): Promise<boolean>;
}

export function serviceName(desk: { isUsersOwn: boolean; teamFile: string }) {
  if (desk.isUsersOwn) return OWN_SERVICE;
  return `${OWN_SERVICE}-${shortHash(desk.teamFile)}`;
}

/** Gives what the program printed, or refuses with its error message. */
function runProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, timeout: TIMEOUT_MS };
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause =
        error.code === "ENOENT"
          ? `there is no ${program} here`
          : stderr.trim() || stdout.trim() || "it gave no reason";
      const command = [program, ...args].join(" ");
      reject(new Refusal("unavailable", `\`${command}\` failed: ${cause}`));
    });
  });
}

export function systemService(name: string, env = process.env): Service {
  return process.platform === "darwin"
    ? launchdService(name, env)
    : systemdService(name, env);
}

const withoutSpecifiers = (text: string) => text.replaceAll("%", "%%");
const quoted = (text: string) =>
  `"${withoutSpecifiers(text).replace(/["\\]/g, "\\$&")}"`;

/** Each setting has its own syntax: only ExecStart expands `$`, and WorkingDirectory takes no quotes. */
function unitText({ command, folder, variables }: ServiceDefinition): string {
  const words = command.map((word) => quoted(word).split("$").join("$$"));
  const environment = Object.entries(variables).map(
    ([name, value]) => `Environment=${quoted(`${name}=${value}`)}`,
  );
  return `# Written by \`desk service install\`, which replaces any change.
[Unit]
Description=Decision Desk
StartLimitIntervalSec=0

[Service]
ExecStart=${words.join(" ")}
WorkingDirectory=${withoutSpecifiers(folder)}/
${environment.join("\n")}
Restart=on-failure
RestartSec=${RESTART_SECONDS}
# Only the desk is asked to stop, and it stops its Redis last.
KillMode=mixed
TimeoutStopSec=30

[Install]
WantedBy=default.target
`;
}

function systemdService(name: string, env: NodeJS.ProcessEnv): Service {
  const unit = `${name}.service`;
  const units = join(dirname(userFolder("config", env)), "systemd/user");
  const file = join(units, unit);
  const systemctl = async (...args: string[]) => {
    await runProgram("systemctl", ["--user", ...args], env);
  };
  return {
    manager: "systemd",
    file,
    log: `journalctl --user -u ${unit}`,
    async install(definition) {
      writePrivately(file, unitText(definition));
      await systemctl("daemon-reload");
      // It is enabled by its path, since systemd may have another XDG_CONFIG_HOME.
      await systemctl("enable", file);
    },
    async uninstall() {
      await systemctl("disable", unit).finally(() => {
        rmSync(file, { force: true });
        rmSync(join(units, "default.target.wants", unit), { force: true });
      });
      await systemctl("daemon-reload");
    },
    start: () => systemctl("start", "--no-block", unit),
    stop: () => systemctl("stop", unit),
    isActive: () =>
      systemctl("is-active", unit).then(
        () => true,
        () => false,
      ),
  };
}

const plistString = (text: string) => `<string>${escapeHtml(text)}</string>`;

function plistText(
  label: string,
  log: string,
  { command, folder, variables }: ServiceDefinition,
): string {
  const environment = Object.entries(variables).map(
    ([name, value]) => `<key>${escapeHtml(name)}</key>${plistString(value)}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by \`desk service install\`, which replaces any change. -->
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(plistString).join("\n    ")}
  </array>
  <key>WorkingDirectory</key>${plistString(folder)}
  <key>EnvironmentVariables</key>
  <dict>
    ${environment.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${plistString(log)}
  <key>StandardErrorPath</key>${plistString(log)}
</dict>
</plist>
`;
}

export function launchdService(label: string, env: NodeJS.ProcessEnv): Service {
  const home = env.HOME || homedir();
  const file = join(home, "Library/LaunchAgents", `${label}.plist`);
  const log = logsOf(label, env).output;
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${label}`;
  const launchctl = (...args: string[]) => runProgram("launchctl", args, env);
  /** Undefined if launchd has not loaded the service. */
  const printState = () => launchctl("print", target).catch(() => undefined);
  return {
    manager: "launchd",
    file,
    log,
    async install(definition) {
      // The log is created first, because launchd would make it readable by everyone.
      closeSync(openLog(log));
      writePrivately(file, plistText(label, log, definition));
      await launchctl("enable", target);
    },
    uninstall: async () => rmSync(file, { force: true }),
    async start() {
      if ((await printState()) === undefined)
        await launchctl("bootstrap", domain, file);
      else await launchctl("kickstart", target);
    },
    async stop() {
      if ((await printState()) !== undefined)
        await launchctl("bootout", target);
    },
    isActive: async () =>
      /\bstate = running\b/.test((await printState()) ?? ""),
  };
}
