import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { findingsPath } from "../../adapters/agent/client/findings.ts";
import { currentProject } from "../../adapters/agent/workspace.ts";
import type { FindingJson } from "../../adapters/http/shapes.ts";
import { unreadable } from "../../src/input/text-file.ts";
import { Refusal } from "../../src/refusal.ts";
import { request } from "../service/client.ts";
import {
  JSON_OPTION,
  type Output,
  print,
  printWarning,
} from "../terminal/print.ts";

async function readInput(file: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-"
      ? process.stdin
      : createReadStream(file)) {
      size += chunk.length;
      if (size > maxBytes)
        throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MiB.`);
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(
      Buffer.concat(chunks),
    );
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
  type RunResult = {
    count: number;
    changes: number;
    latest: boolean;
    warning?: string;
  };
  const result = await request<RunResult>("PUT", findingsPath(source), run);
  print(options, result, ({ count, changes, latest }) => [
    latest
      ? `${source}: ${count} reported, ${changes} changed.`
      : `${source}: a later run has already been reported, so this one only updated when its findings were first seen.`,
  ]);
  printWarning(options, result.warning);
}

export function addReportCommands(program: Command): void {
  program
    .command("report")
    .argument("<source>", "the name of the source that reports")
    .argument("[file]", "the findings, as JSON or JSON Lines (default: stdin)")
    .description(
      "report all of a source's current findings, in place of its last run",
    )
    .option(...JSON_OPTION)
    .action(report);

  program
    .command("add")
    .argument("<title>", "what needs a person, in one line")
    .description("add one finding to the desk")
    .option(
      "--source <name>",
      "the source to file it under (default: named after your token)",
    )
    .option(
      "--key <key>",
      "identifies the finding within its source (default: the title)",
    )
    .option("--detail <text>", "more text to show under the title")
    .option("--url <url>", "a link to show with the finding")
    .option(
      "--severity <level>",
      "how urgent it is: P0 to P3, critical to low, or SEV1 to SEV4 (default: P3)",
    )
    .option(
      "--kind <kind>",
      "its kind; irreversible, due_date, audit and safety_lock rank higher",
    )
    .option(
      "--option <text>",
      "an answer to offer, which posts it at once as a question; repeat it for each",
      (option, earlier: string[] = []) => [...earlier, option],
    )
    .option(
      "--for <names>",
      "the people or groups it is for, separated by commas",
      (names) => names.split(","),
    )
    .option(...JSON_OPTION)
    .action(
      async (
        title: string,
        options: Output & { source?: string; option?: string[] },
      ) => {
        const { json, source, option, ...fields } = options;
        const own = () => request<{ own: string }>("GET", "/v1/sources");
        const path = findingsPath(source ?? (await own()).own);
        const finding = await request<FindingJson>("POST", path, {
          title,
          options: option,
          workspace: currentProject(),
          ...fields,
        });
        print({ json }, finding, ({ id, status }) => [
          status === "open" ? id : `${id} (already ${status})`,
        ]);
        printWarning({ json }, finding.warning);
      },
    );
}
