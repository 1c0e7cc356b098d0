import { Command, CommanderError } from "commander";
import { loadEnvFile } from "../src/config/env-file.ts";
import { Refusal } from "../src/refusal.ts";
import { addMcpCommand } from "./mcp.ts";
import { addRunCommand } from "./run.ts";

/** These run where an agent can write `.env`, and hand their environment to another program. */
const WITHOUT_ENV_FILE = ["mcp", "run"];

function buildProgram(): Command {
  const program = new Command("desk")
    .description("Keeps a person in charge of AI agents.")
    .enablePositionalOptions()
    .showHelpAfterError("Run with --help for usage.")
    .hook("preAction", (_program, command) => {
      if (!WITHOUT_ENV_FILE.includes(command.name())) loadEnvFile();
    })
    .exitOverride();
  addMcpCommand(program);
  addRunCommand(program);
  return program;
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof Refusal)) throw error;
  console.error(error.message);
  return error.code === "invalid" || error.code === "too_large" ? 2 : 1;
}

export async function run(argv: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    process.exitCode = exitCodeOf(error);
  }
}
