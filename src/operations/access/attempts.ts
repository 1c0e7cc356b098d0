import { maskText } from "../../calls/masking.ts";
import { Refusal } from "../../refusal.ts";
import { type Actor, proofOf } from "../../team/actor.ts";
import { shorten } from "../../text/shorten.ts";
import type { Context } from "../context.ts";
import { identify } from "./identify.ts";

/** Runs a person's action. If it is refused as forbidden or too late, the attempt is recorded for the audit. */
export async function attempt<T>(
  context: Context,
  actor: Actor,
  { action, item }: { action: string; item?: string },
  run: () => Promise<T>,
): Promise<T> {
  try {
    return await run();
  } catch (error) {
    const isRefused =
      error instanceof Refusal &&
      (error.code === "forbidden" || error.code === "conflict");
    if (!isRefused) throw error;
    const caller = await identify(context, actor).catch(() => undefined);
    await context.ledger.transact(async (tx) => {
      tx.emit({
        type: "attempt.refused",
        at: context.now(),
        by: {
          ...proofOf(actor),
          ...(caller && { [caller.kind]: caller.name }),
        },
        action,
        item: item && shorten(maskText(item), 40),
        why: error.message,
      });
    });
    throw error;
  }
}
