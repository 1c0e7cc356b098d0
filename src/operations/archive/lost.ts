import { basename } from "node:path";
import { archiveHead, HEAD } from "../../ledger/archive/archive.ts";
import { UnreadableFile } from "../../ledger/archive/file.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";
import { raiseFaultIn } from "../findings/faults.ts";

/** Lets the desk go on without a file that no backup has. Older files are given up too, since only that file names them. */
export async function giveUpFile(context: Context, path: string) {
  const { ledger } = context;
  const name = basename(path);
  await ledger.transact(async (tx) => {
    const head = await tx.get(archiveHead, HEAD);
    if (head?.lost?.includes(name)) return;
    const failure = await ledger.archive.check().catch((error) => error);
    if (failure && !(failure instanceof UnreadableFile)) throw failure;
    if (!head || failure?.file !== name) {
      throw new Refusal(
        "conflict",
        `${name} does not stop the archive from being searched, so nothing was given up. ${failure?.message ?? "The archive can be searched as it is."}`,
      );
    }
    tx.put(archiveHead, HEAD, { ...head, lost: [...(head.lost ?? []), name] });
    await raiseFaultIn(context, tx, {
      key: `archive-lost:${name}`,
      title: `The archive file ${name} was given up for lost`,
      detail:
        "The desk has forgotten the finished calls and past findings in it and in older files. A queued job that is sent again is asked again, an old denial no longer outweighs a grant, and a dropped finding that returns is new.",
    });
  });
}
