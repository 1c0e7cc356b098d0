import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFolder } from "../../src/config/user-folder.ts";
import { writePrivately } from "./private-file.ts";
import {
  RESTART_SECONDS,
  runProgram,
  type Service,
  type ServiceDefinition,
} from "./service-manager.ts";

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

export function systemdService(name: string, env: NodeJS.ProcessEnv): Service {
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
      // By its path, since the manager may not share this XDG_CONFIG_HOME.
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
