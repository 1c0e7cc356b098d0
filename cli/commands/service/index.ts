import type { Command } from "commander";

const ACTIONS = {
  install: "run the desk now and at each login, with systemd or launchd",
  uninstall: "stop the service and remove it; the desk's data stays",
  status: "show whether the service is installed, and whether the desk runs",
} as const;

export function addServiceCommands(program: Command): void {
  program
    .command("stop")
    .description("stop the desk, however it was started")
    .action(async (options) => (await import("./stop.ts")).stop(options));

  const service = program
    .command("service")
    .description("keep the desk running as a systemd or launchd service");
  for (const name of Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]) {
    service
      .command(name)
      .description(ACTIONS[name])
      .action(async (options) => (await import("./service.ts"))[name](options));
  }
}
