// `desk hook` as a person types it. An agent's own runs never get here: see main.ts.
import { Argument, type Command, Option } from "commander";
import { HOOK_WAIT } from "../../../adapters/agent/client/wait.ts";
import {
  AGENT_NAMES,
  AGENT_TITLES,
  agentNamed,
} from "../../../adapters/agent/hooks/registry.ts";
import { JSON_OPTION, type Output, print } from "../../terminal/print.ts";
import type { InstallOptions } from "./install.ts";

interface HookOptions extends InstallOptions, Output {
  install?: boolean;
  uninstall?: boolean;
}

export function addHookCommand(program: Command): void {
  const hook = program
    .command("hook")
    .summary(`gate the tool calls of ${AGENT_TITLES}; --install sets it up`)
    .description(
      "Answers one of a coding agent's hook events from standard input. Any failure exits 2, which stops the tool.",
    )
    .addArgument(new Argument("<host>").choices(AGENT_NAMES))
    .option("--install", "set the hook up for the project in this folder")
    .addOption(
      new Option("--uninstall", "take it out again").conflicts("install"),
    )
    .option("--user", "with either: for all your projects, not only this one")
    .option(
      "--wait <time>",
      "how long a held call waits: seconds, or 90m, 8h",
      HOOK_WAIT,
    )
    .option("--unattended", "let allowed calls skip the agent's own prompts")
    .addOption(
      new Option(
        "--credentials <file>",
        "what --install saved, in place of DESK_URL and DESK_TOKEN",
      ).conflicts(["install", "uninstall"]),
    )
    .optionsGroup("With --install:")
    .option("--http", "have the agent call the desk itself, with no process")
    .option("--agent <name>", "the token's name (default: the host's)")
    .option("--for <person>", "whom it acts for (default: you)")
    .addOption(
      new Option(
        "--token-stdin",
        "read an agent token, for a desk that runs elsewhere",
      ).conflicts(["agent", "for"]),
    )
    .option(...JSON_OPTION)
    .action(async (name: string, options: HookOptions) => {
      if (!options.install && !options.uninstall) hook.help({ error: true });
      const agent = agentNamed(name);
      const setup = await import("./install.ts");
      if (options.install) {
        const installed = await setup.installHook(agent, options);
        print(options, installed, () => setup.installedLines(agent, installed));
      } else {
        print(
          options,
          await setup.uninstallHook(agent, options),
          ({ settings, removed }) => [
            removed
              ? `The hook is out of ${settings}.`
              : `${settings} has no such hook.`,
          ],
        );
      }
    });
}
