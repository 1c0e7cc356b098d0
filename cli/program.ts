import { Command, CommanderError } from "commander";
import { packageVersion } from "../src/config/shipped.ts";
import { Refusal } from "../src/refusal.ts";
import { visible } from "../src/text/visible.ts";
import { addActCommands } from "./commands/act.ts";
import { addAskCommand } from "./commands/ask.ts";
import { addRecordCommands } from "./commands/audit/commands.ts";
import { addDemoCommand } from "./commands/demo/index.ts";
import { addDigestCommand } from "./commands/digest.ts";
import { addDoctorCommand } from "./commands/doctor/index.ts";
import { addGrantCommands } from "./commands/grants.ts";
import { addHookCommand } from "./commands/hook/index.ts";
import { addInitCommand } from "./commands/init/index.ts";
import { addLedgerCommands } from "./commands/ledger.ts";
import { addLimitsCommand } from "./commands/limits.ts";
import { addListCommands } from "./commands/list.ts";
import { addLoginCommand } from "./commands/login.ts";
import { addMcpCommand } from "./commands/mcp/index.ts";
import { addPauseCommands } from "./commands/pause.ts";
import { addPolicyCommands } from "./commands/policy/commands.ts";
import { addReportCommands } from "./commands/report.ts";
import { addRunCommand } from "./commands/run.ts";
import { addServiceCommands } from "./commands/service/index.ts";
import { addStartCommand } from "./commands/start.ts";
import { addTokenCommands } from "./commands/token.ts";
import { loadEnvFiles } from "./settings.ts";

/**
 * `mcp` and `run` work where an agent can write `.env`, and hand their environment to another program.
 * `start` and `init` load the files themselves, since their options say which.
 */
const WITHOUT_ENV_FILE = ["mcp", "run", "start", "init"];

function buildProgram(): Command {
  const program = new Command("desk")
    .description("Keeps a person in charge of AI agents.")
    .version(packageVersion())
    .enablePositionalOptions()
    .showHelpAfterError("Run with --help for usage.")
    .hook("preAction", (_program, command) => {
      if (!WITHOUT_ENV_FILE.includes(command.name())) loadEnvFiles();
    })
    .exitOverride();
  addStartCommand(program);
  addServiceCommands(program);
  addInitCommand(program);
  addDoctorCommand(program);
  addDemoCommand(program);
  addListCommands(program);
  addActCommands(program);
  addGrantCommands(program);
  addReportCommands(program);
  addAskCommand(program);
  addLimitsCommand(program);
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
  if (
    /^($|--(all|json|limit|search|kind|severity|agent|source))/.test(
      args[0] ?? "",
    )
  )
    args.unshift("list");
  // `desk log | head` closes the pipe.
  process.stdout.on("error", () => process.exit());
  try {
    await buildProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
