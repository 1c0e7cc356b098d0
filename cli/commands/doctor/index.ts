import type { Command } from "commander";
import { hasFailure } from "../../../src/config/check.ts";
import { checkLines } from "../../terminal/check-lines.ts";
import { type Output, print } from "../../terminal/print.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the set-up, and say how to fix each problem")
    .action(async (options: Output) => {
      const { examine } = await import("./doctor.ts");
      const checks = await examine();
      const ok = !hasFailure(checks);
      print(options, { ok, checks }, () => checkLines(checks));
      if (!ok) process.exitCode = 1;
    });
}
