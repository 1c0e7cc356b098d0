import { Command, CommanderError } from "commander";
import { visible } from "../src/cards/visible.ts";
import { loadEnvFile } from "../src/config/env-file.ts";
import { packageVersion } from "../src/config/shipped.ts";
import { Refusal } from "../src/refusal.ts";
import { addActCommands } from "./act.ts";
import { addDemoCommand } from "./demo/index.ts";
import { addDigestCommand } from "./digest.ts";
import { addDoctorCommand } from "./doctor/index.ts";
import { addHookCommand } from "./hook.ts";
import { addInitCommand } from "./init/index.ts";
import { addLedgerCommands } from "./ledger.ts";
import { addListCommands } from "./list.ts";
import { addLoginCommand } from "./login.ts";
import { addMcpCommand } from "./mcp.ts";
import { addPauseCommands } from "./pause.ts";
import { addPolicyCommands } from "./policy/commands.ts";
import { addRecordCommands } from "./record/commands.ts";
import { addReportCommands } from "./report.ts";
import { addRunCommand } from "./run.ts";
import { addStartCommand } from "./start/command.ts";
import { addTokenCommands } from "./token.ts";

/** These run where an agent can write `.env`, and hand their environment to another program. */
const WITHOUT_ENV_FILE = ["mcp", "run"];

function buildProgram(): Command {
  const program = new Command("desk")
    .description("Keeps a person in charge of AI agents.")
    .version(packageVersion())
    .enablePositionalOptions()
    .showHelpAfterError("Run with --help for usage.")
    .hook("preAction", (_program, command) => {
      if (!WITHOUT_ENV_FILE.includes(command.name())) loadEnvFile();
    })
    .exitOverride();
  addStartCommand(program);
  addInitCommand(program);
  addDoctorCommand(program);
  addDemoCommand(program);
  addListCommands(program);
  addActCommands(program);
  addReportCommands(program);
  addPauseCommands(program);
  addLoginCommand(program);
  addDigestCommand(program);
  addPolicyCommands(program);
  addRecordCommands(program);
  addTokenCommands(program);
  addLedgerCommands(program);
  addHookCommand(program);
  addMcpCommand(program);
  addRunCommand(program);
  return program;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof Refusal)) throw error;
  console.error(visible(error.message));
  return error.code === "invalid" || error.code === "too_large" ? 2 : 1;
}

export async function run(argv: string[]): Promise<void> {
  const args = argv.slice(2);
  // `desk --json show ID` is `desk show ID --json`.
  if (
    args[0] === "--json" &&
    /^[a-z]+$/.test(args[1] ?? "") &&
    !args.includes("--")
  ) {
    args.push(...args.splice(0, 1));
  }
  // Not commander's default command, which would swallow its hint for a mistyped one.
  if (/^($|--(all|json|limit))/.test(args[0] ?? "")) args.unshift("list");
  // `desk log | head` closes the pipe.
  process.stdout.on("error", () => process.exit());
  try {
    await buildProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
