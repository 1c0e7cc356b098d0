import { lint } from "../../../src/policy/lint/lint.ts";
import { type Output, print } from "../../terminal/print.ts";
import { openPolicy } from "./open-policy.ts";

export function lintFile(file: string, options: Output): void {
  const warnings = lint(openPolicy(file));
  print(options, { file, warnings }, () =>
    warnings.length > 0
      ? warnings.map(({ line, message }) => `${file}:${line}: ${message}`)
      : [`${file}: no warnings.`],
  );
  if (warnings.length > 0) process.exitCode = 1;
}
