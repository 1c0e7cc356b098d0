import type { Command } from "commander";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("put sample calls and findings on the desk")
    .option("--clear", "remove the samples")
    .action(async (options) => (await import("./demo.ts")).demo(options));
}
