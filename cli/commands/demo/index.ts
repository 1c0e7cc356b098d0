import type { Command } from "commander";
import { type Output, print } from "../../terminal/print.ts";

export function addDemoCommand(program: Command): void {
  program
    .command("demo")
    .description("put sample calls and findings on the desk")
    .option("--clear", "remove the samples")
    .action(async (options: Output & { clear?: boolean }) => {
      const { withContext } = await import("../../service/open.ts");
      const { clearSamples, linesOfSamples, sendSamples } = await import(
        "./demo.ts"
      );
      if (!options.clear)
        return print(options, await withContext(sendSamples), linesOfSamples);
      print(options, await withContext(clearSamples), () => [
        "The samples are off the desk.",
      ]);
    });
}
