import { type Command, Option } from "commander";
import { counted } from "../../src/cards/message/message.ts";
import type { Blocker } from "../../src/ledger/archive/old-entries.ts";
import type { Archived } from "../../src/operations/archive/archive.ts";
import type { Context } from "../../src/operations/context.ts";
import { Refusal } from "../../src/refusal.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";

interface Options extends Output {
  before?: string;
  lost?: string;
}

const BLOCKERS: Record<Blocker, string> = {
  unhandled:
    "Some older events stay in Redis, because the worker has not handled them yet. Run this again once it has; `desk start` starts it.",
  unsealed:
    "Some older events stay in Redis, because they are not sealed. `desk ledger verify` says why.",
};

function linesOf(moved: Archived & { before: string; folder: string }) {
  const { events, holds, files, before, folder, blocker } = moved;
  return [
    files === 0
      ? `Nothing from before ${before} was moved.`
      : `Moved ${counted(events, "event")} and ${counted(holds, "finished hold")} from before ${before} to ${counted(files, "file")} in ${folder}. Back that folder up with Redis.`,
    ...(blocker ? [BLOCKERS[blocker]] : []),
  ];
}

async function withArchive(work: (context: Context) => Promise<void>) {
  const { withContext } = await import("../service/open.ts");
  const { requireServicesFolder } = await import(
    "../../src/operations/archive/folder.ts"
  );
  await withContext(async (context) => {
    await requireServicesFolder(context);
    await work(context);
  });
}

async function archive(options: Options): Promise<void> {
  const { readBound } = await import("../../src/time/dates.ts");
  const { archiveBefore } = await import(
    "../../src/operations/archive/archive.ts"
  );
  const given =
    options.before === undefined
      ? undefined
      : Date.parse(readBound(options.before, "before", Date.now()));
  await withArchive(async (context) => {
    const keep = given === undefined ? context.config.team.keep : undefined;
    const before = keep === undefined ? given : context.now() - keep;
    if (before === undefined) {
      throw new Refusal(
        "invalid",
        "Say what is old: --before 2027-01-15 or --before 90d, or `keep: 90d` in the team file.",
      );
    }
    const moved = await archiveBefore(context, before);
    const { folder } = context.ledger.archive;
    const time = new Date(before).toISOString();
    print(options, { ...moved, before: time, folder }, linesOf);
  });
}

async function giveUp(file: string, output: Output): Promise<void> {
  const { giveUpFile } = await import("../../src/operations/archive/lost.ts");
  await withArchive((context) => giveUpFile(context, file));
  print(output, { lost: file }, () => [
    `The desk goes on without ${file} and the files before it. To read the record, give a later --since.`,
  ]);
}

export function addArchiveCommand(ledger: Command): void {
  ledger
    .command("archive")
    .description("move old events and finished holds from Redis to files")
    .option(
      "--before <when>",
      "archive what is older than this day, time or age, such as 90d (default: the team file's keep)",
    )
    .addOption(
      new Option(
        "--lost <file>",
        "archive nothing, and accept that this archive file is lost for good",
      ).conflicts("before"),
    )
    .option(...JSON_OPTION)
    .action((options: Options) =>
      options.lost === undefined
        ? archive(options)
        : giveUp(options.lost, options),
    );
}
