import { closeSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import escapeHtml from "escape-html";
import { logsOf, openLog } from "./logs.ts";
import { writePrivately } from "./private-file.ts";
import {
  RESTART_SECONDS,
  runProgram,
  type Service,
  type ServiceDefinition,
} from "./service-manager.ts";

const string = (text: string) => `<string>${escapeHtml(text)}</string>`;

function plistText(
  label: string,
  log: string,
  { command, folder, variables }: ServiceDefinition,
): string {
  const environment = Object.entries(variables).map(
    ([name, value]) => `<key>${escapeHtml(name)}</key>${string(value)}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by \`desk service install\`, which replaces any change. -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join("\n    ")}
  </array>
  <key>WorkingDirectory</key>${string(folder)}
  <key>EnvironmentVariables</key>
  <dict>
    ${environment.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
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
  /** Nothing if launchd has not loaded the agent. */
  const report = () => launchctl("print", target).catch(() => undefined);
  return {
    manager: "launchd",
    file,
    log,
    async install(definition) {
      // launchd would make the file readable by all.
      closeSync(openLog(log));
      writePrivately(file, plistText(label, log, definition));
      await launchctl("enable", target);
    },
    uninstall: async () => rmSync(file, { force: true }),
    async start() {
      if ((await report()) === undefined)
        await launchctl("bootstrap", domain, file);
      else await launchctl("kickstart", target);
    },
    async stop() {
      if ((await report()) !== undefined) await launchctl("bootout", target);
    },
    isActive: async () => /\bstate = running\b/.test((await report()) ?? ""),
  };
}
