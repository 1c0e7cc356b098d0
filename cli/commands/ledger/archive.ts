import { counted } from "../../../src/cards/message/message.ts";
import type { Hindrance } from "../../../src/ledger/archive/old-entries.ts";
import {
  type Archived,
  archiveBefore,
} from "../../../src/operations/archive/archive.ts";
import { requireServicesFolder } from "../../../src/operations/archive/folder.ts";
import { giveUpFile } from "../../../src/operations/archive/lost.ts";
import type { Context } from "../../../src/operations/context.ts";
import { Refusal } from "../../../src/refusal.ts";
import { readBound } from "../../../src/time/dates.ts";
import { withContext } from "../../service/open.ts";
import { type Output, print } from "../../terminal/print.ts";

interface Options extends Output {
  before?: string;
  lost?: string;
}

const HINDRANCES: Record<Hindrance, string> = {
  unhandled:
    "Some older events stay in Redis, because the worker has not handled them yet. Run this again once it has; `desk start` starts it.",
  unsealed:
    "Some older events stay in Redis, because they are not sealed. `desk ledger verify` says why.",
};

function linesOf(moved: Archived & { before: string; folder: string }) {
  const { events, holds, files, before, folder, hindrance } = moved;
  return [
    files === 0
      ? `Nothing from before ${before} was moved.`
      : `Moved ${counted(events, "event")} and ${counted(holds, "finished hold")} from before ${before} to ${counted(files, "file")} in ${folder}. Back that folder up with Redis.`,
    hindrance && HINDRANCES[hindrance],
  ];
}

/** The time in `--before`, or else the team file's `keep` back from now. */
function cutOff(context: Context, given: number | undefined): number {
  if (given !== undefined) return given;
  const { keep } = context.config.team;
  if (keep !== undefined) return context.now() - keep;
  throw new Refusal(
    "invalid",
    "Say what is old: --before 2027-01-15 or --before 90d, or `keep: 90d` in the team file.",
  );
}

export async function archiveCommand(options: Options): Promise<void> {
  const { before, lost } = options;
  const given =
    before === undefined
      ? undefined
      : Date.parse(readBound(before, "before", Date.now()));
  await withContext(async (context) => {
    await requireServicesFolder(context);
    if (lost !== undefined) {
      await giveUpFile(context, lost);
      return print(options, { lost }, () => [
        `The desk goes on without ${lost} and the files before it. To read the record, give a later --since.`,
      ]);
    }
    const time = cutOff(context, given);
    const moved = await archiveBefore(context, time);
    const { folder } = context.ledger.archive;
    const result = { ...moved, before: new Date(time).toISOString(), folder };
    print(options, result, linesOf);
  });
}
