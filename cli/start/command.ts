import { type Command, InvalidArgumentError } from "commander";

const ROLES = ["api", "worker", "chat"] as const;
export type Role = (typeof ROLES)[number];

function readRoles(text: string): Role[] {
  return text.split(",").map((given) => {
    const role = ROLES.find((known) => known === given.trim().toLowerCase());
    if (role) return role;
    throw new InvalidArgumentError(`The roles are ${ROLES.join(", ")}.`);
  });
}

export function addStartCommand(program: Command): void {
  program
    .command("start")
    .description("run the service")
    .option("--only <roles>", `some of ${ROLES.join(",")}`, readRoles)
    .option("--json", "log as JSON, on a terminal too")
    .action(async (options: { only?: Role[]; json?: boolean }) => {
      const { runService } = await import("./service.ts");
      await runService(new Set(options.only ?? ROLES), options.json);
    });
}
