import { Command, CommanderError } from "commander";
import { packageVersion } from "../src/input/shipped.ts";
import { Refusal } from "../src/refusal.ts";
import { visible } from "../src/text/visible.ts";
import { addActCommands } from "./commands/act.ts";
import { addAskCommand } from "./commands/ask.ts";
import { addRecordCommands } from "./commands/audit/commands.ts";
import { addAwayCommands } from "./commands/away.ts";
import { addCheckpointCommands } from "./commands/checkpoints.ts";
import { addDemoCommand } from "./commands/demo/index.ts";
import { addDigestCommand } from "./commands/digest.ts";
import { addDoctorCommand } from "./commands/doctor/index.ts";
import { addGrantCommands } from "./commands/grants.ts";
import { addHookCommand } from "./commands/hook/index.ts";
import { addInitCommand } from "./commands/init/index.ts";
import { addLedgerCommands } from "./commands/ledger/index.ts";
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
 * `mcp` and `run` must not load `.env`: an agent can write it, and they pass their environment on.
 * `start` and `init` load it themselves, because their options choose the file.
 */
const WITHOUT_ENV_FILE = ["mcp", "run", "start", "init"];

/** The sections of `desk --help`, each with the commands that it lists. */
const COMMAND_GROUPS = {
  "Everyday:": [
    addListCommands,
    addActCommands,
    addGrantCommands,
    addPauseCommands,
    addCheckpointCommands,
    addAwayCommands,
    addLoginCommand,
  ],
  "Setting up and running the desk:": [
    addInitCommand,
    addStartCommand,
    addServiceCommands,
    addDemoCommand,
    addDoctorCommand,
    addTokenCommands,
  ],
  "For agents and scripts:": [
    addHookCommand,
    addMcpCommand,
    addRunCommand,
    addAskCommand,
    addReportCommands,
  ],
  "Policy and oversight:": [
    addPolicyCommands,
    addLimitsCommand,
    addRecordCommands,
    addDigestCommand,
    addLedgerCommands,
  ],
};

/** Gives `--json` to every command that does not describe its own. `desk mcp` has no output but the protocol. */
function addJsonOption(command: Command): void {
  for (const subcommand of command.commands) addJsonOption(subcommand);
  const hasOwn = command.options.some(({ long }) => long === "--json");
  if (hasOwn || command.commands.length > 0 || command.name() === "mcp") return;
  command.option("--json", "print JSON");
}

/** Builds every command without running one. The manual's command reference is generated from it. */
export function buildProgram(): Command {
  const program = new Command("desk")
    .description("Keeps a person in charge of AI agents.")
    .version(packageVersion(), "-V, --version", "print the version")
    .enablePositionalOptions()
    .showHelpAfterError("Run with --help for usage.")
    .hook("preAction", (_program, command) => {
      if (!WITHOUT_ENV_FILE.includes(command.name())) loadEnvFiles();
    })
    .exitOverride();
  for (const [heading, adders] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const addCommands of adders) addCommands(program);
  }
  addJsonOption(program);
  program.commandsGroup("Help:").helpCommand(true);
  return program;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof Refusal)) throw error;
  console.error(visible(error.message));
  return error.code === "invalid" || error.code === "too_large" ? 2 : 1;
}

const LIST_OPTION = /^--(all|json|limit|search|kind|severity|agent|source)/;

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
  // Plain `desk` means `desk list`. As commander's default command, it would hide the hint for a mistyped command.
  if (!args[0] || LIST_OPTION.test(args[0])) args.unshift("list");
  // `desk log | head` closes the pipe.
  process.stdout.on("error", () => process.exit());
  try {
    await buildProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
