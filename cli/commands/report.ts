import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { findingsPath } from "../../adapters/agent/client/findings.ts";
import { currentProject } from "../../adapters/agent/workspace.ts";
import type { FindingJson } from "../../adapters/http/shapes.ts";
import { unreadable } from "../../src/input/text-file.ts";
import { Refusal } from "../../src/refusal.ts";
import { request } from "../service/client.ts";
import { type Output, print, printWarning } from "../terminal/print.ts";

interface RunResult {
  count: number;
  changes: number;
  latest: boolean;
  warning?: string;
}

async function readInput(file: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const input = file === "-" ? process.stdin : createReadStream(file);
    for await (const chunk of input) {
      size += chunk.length;
      if (size > maxBytes)
        throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MiB.`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw unreadable(`Cannot read ${file === "-" ? "the input" : file}`, error);
  }
}

async function report(source: string, file = "-", options: Output) {
  if (file === "-" && process.stdin.isTTY) {
    throw new Refusal("invalid", "Name a file, or pipe the findings in.");
  }
  const { MAX_RUN_BYTES } = await import("../../src/findings/report.ts");
  const { parseRunFile } = await import("../../src/findings/run-file.ts");
  const run = parseRunFile(await readInput(file, MAX_RUN_BYTES));
  const result = await request<RunResult>("PUT", findingsPath(source), run);
  print(options, result, ({ count, changes, latest }) => [
    latest
      ? `${source}: ${count} reported, ${changes} changed.`
      : `${source}: a later run has already been reported, so this one only updated when its findings were first seen.`,
  ]);
  printWarning(options, result.warning);
}

async function add(
  title: string,
  {
    json,
    source,
    option,
    ...fields
  }: Output & { source?: string; option?: string[] },
) {
  source ??= (await request<{ own: string }>("GET", "/v1/sources")).own;
  const body = {
    ...fields,
    title,
    options: option,
    workspace: currentProject(),
  };
  const finding = await request<FindingJson>(
    "POST",
    findingsPath(source),
    body,
  );
  print({ json }, finding, ({ id, status }) =>
    status === "open" ? id : `${id} (already ${status})`,
  );
  printWarning({ json }, finding.warning);
}

/** The options that `desk add` and `desk ask` share. */
export function addFindingOptions(command: Command): Command {
  return command
    .option(
      "--option <text>",
      "an answer to offer as a button; repeat it for each",
      (option, earlier: string[] = []) => [...earlier, option],
    )
    .option("--detail <text>", "more text to show under it")
    .option("--url <url>", "a link to show with it")
    .option(
      "--for <names>",
      "the people or groups it is for, separated by commas",
      (names) => names.split(","),
    )
    .option(
      "--severity <level>",
      "how urgent it is: P0 to P3, critical to low, or SEV1 to SEV4 (default: P3)",
    )
    .option(
      "--source <name>",
      "the source to file it under (default: named after your token)",
    );
}

export function addReportCommands(program: Command): void {
  program
    .command("report")
    .argument("<source>", "the name of the source that reports")
    .argument("[file]", "the findings, as JSON or JSON Lines (default: stdin)")
    .description(
      "report all of a source's current findings, in place of its last run",
    )
    .action(report);

  addFindingOptions(program.command("add"))
    .argument("<title>", "what needs a person, in one line")
    .summary("add one finding to the desk")
    .description(
      "Adds one finding to the desk. With --option, it is posted at once as a question.",
    )
    .option(
      "--key <key>",
      "identifies the finding within its source (default: the title)",
    )
    .option(
      "--kind <kind>",
      "its kind; irreversible, due_date, audit and safety_lock rank higher",
    )
    .action(add);
}
