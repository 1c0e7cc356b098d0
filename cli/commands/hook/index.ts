// `desk hook` as a person types it. When an agent runs it, main.ts calls event.ts instead.
import { Argument, type Command, Option } from "commander";
import { HOOK_WAIT } from "../../../adapters/agent/client/wait.ts";
import {
  AGENT_NAMES,
  AGENT_TITLES,
  agentNamed,
} from "../../../adapters/agent/hooks/registry.ts";
import { type Output, print } from "../../terminal/print.ts";
import type { InstallOptions } from "./install.ts";

interface HookOptions extends InstallOptions, Output {
  install?: boolean;
  uninstall?: boolean;
  coverWorktree?: boolean;
}

export function addHookCommand(program: Command): void {
  const hook = program
    .command("hook")
    .summary(`gate the tool calls of ${AGENT_TITLES}; --install sets it up`)
    .description(
      "Answers one of a coding agent's hook events from standard input. Any failure exits 2, which stops the tool.",
    )
    .addArgument(
      new Argument("<host>", "the coding agent").choices(AGENT_NAMES),
    )
    .option("--install", "set the hook up for this project and its worktrees")
    .addOption(
      new Option(
        "--uninstall",
        "remove the hook, and revoke its token",
      ).conflicts("install"),
    )
    .option(
      "--user",
      "install or uninstall for all your projects, not only this one",
    )
    .option(
      "--wait <time>",
      "how long a held call waits, in seconds or as 90m or 8h",
      HOOK_WAIT,
    )
    .option("--unattended", "let allowed calls skip the agent's own prompts")
    .addOption(
      new Option(
        "--credentials <file>",
        "the file that --install saved, in place of DESK_URL and DESK_TOKEN",
      ).conflicts(["install", "uninstall"]),
    )
    .addOption(
      new Option(
        "--cover-worktree",
        "install the hook in a new worktree",
      ).hideHelp(),
    )
    .optionsGroup("With --install:")
    .option(
      "--http",
      "have the agent call the desk over HTTP, with no hook process",
    )
    .option("--no-sandbox", "let allowed commands run with all your rights")
    .option(
      "--agent <name>",
      "the agent's name on its token (default: the coding agent's)",
    )
    .option(
      "--for <person>",
      "the person whom the agent acts for (default: you)",
    )
    .addOption(
      new Option(
        "--token-stdin",
        "read an agent token from stdin, for a desk that runs elsewhere",
      ).conflicts(["agent", "for"]),
    )
    .action(async (name: string, options: HookOptions) => {
      const agent = agentNamed(name);
      if (options.install) {
        const setup = await import("./install.ts");
        const installed = await setup.installHook(agent, options);
        print(options, installed, () => setup.installedLines(agent, installed));
      } else if (options.uninstall) {
        const setup = await import("./uninstall.ts");
        const uninstalled = await setup.uninstallHook(agent, options.user);
        print(options, uninstalled, setup.uninstalledLines);
        if (uninstalled.faults.length > 0) process.exitCode = 1;
      } else if (options.coverWorktree) {
        const { coverWorktree } = await import("./worktrees.ts");
        print(options, await coverWorktree(agent), (notes) => notes);
      } else {
        hook.help({ error: true });
      }
    });
}
