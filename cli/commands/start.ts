import { type Command, InvalidArgumentError, Option } from "commander";
import type { Role } from "../service/service.ts";
import { loadEnvFiles, readSettings, rememberCloneEnv } from "../settings.ts";

const ROLES: Role[] = ["api", "worker", "chat"];

function readRoles(text: string): Role[] {
  return text.split(",").map((given) => {
    const role = ROLES.find((known) => known === given.trim().toLowerCase());
    if (role) return role;
    throw new InvalidArgumentError(`The roles are ${ROLES.join(", ")}.`);
  });
}

function readPort(text: string): number {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  if (port >= 1 && port <= 65535) return port;
  throw new InvalidArgumentError("Use a port number, such as 7421.");
}

interface StartOptions {
  only?: Role[];
  metricsPort?: number;
  json?: boolean;
  clone?: boolean;
}

export function addStartCommand(program: Command): void {
  program
    .command("start")
    .description("run the desk in this terminal")
    .option(
      "--only <roles>",
      `run only some of the roles ${ROLES.join(",")}`,
      readRoles,
    )
    .option(
      "--metrics-port <port>",
      "serve /metrics, /healthz and /readyz on a port of their own",
      readPort,
    )
    .option("--json", "log as JSON, even on a terminal")
    .addOption(
      new Option(
        "--clone",
        "also read the .env of a clone, as `npm start` does",
      ).hideHelp(),
    )
    .action(async (options: StartOptions) => {
      if (options.clone) rememberCloneEnv();
      loadEnvFiles({ isInClone: options.clone });
      // The process is recorded before the slow import, so that a hook or `desk stop` sees it at once.
      const { registerProcess } = await import("../background/register.ts");
      const registration = registerProcess(readSettings(), options.only);
      const { runService } = await import("../service/service.ts");
      const roles = new Set(options.only ?? ROLES);
      await runService({ ...options, roles }, registration);
    });
}
