// Background work has no caller to return an error to, so its failures are put on the desk as
// faults.
import { ConnectionLost } from "../../ledger/durability/server.ts";
import { faults } from "../../ledger/views/views.ts";
import { messageOf } from "../../refusal.ts";
import type { Context } from "../context.ts";
import { clearFault, type Fault, faultId, raiseFaultIn } from "./faults.ts";

/** Includes the cause, which is where `fetch` and the Redis client put the real error. */
export function describeFailure(error: unknown): string {
  const cause = error instanceof Error && error.cause;
  const words = messageOf(error).replace(/\.$/, "");
  return cause ? `${words} (${messageOf(cause)})` : words;
}

/**
 * Never throws, since Redis may be what failed. An open fault keeps its first text: every change
 * would be a ledger entry, and retried work can fail with a different message each time.
 */
export async function reportFailure(
  context: Context,
  fault: Fault,
  err: unknown,
) {
  context.log.error({ err }, fault.title);
  // A failover will be over by the next try, so it needs nobody.
  if (err instanceof ConnectionLost) return;
  const detail = `The cause: ${describeFailure(err)}. ${fault.detail}`;
  await context.ledger
    .transact(async (tx) => {
      const known = await tx.get(faults, faultId(fault.key));
      if (known && known.answer?.action !== "resolve") return;
      await raiseFaultIn(context, tx, { ...fault, detail });
    })
    .catch((err) =>
      context.log.warn({ err }, "cannot put a failure on the desk"),
    );
}

/** Never throws, so that finished work is not retried because of it. */
export async function clearFailure(context: Context, key: string) {
  await clearFault(context, key).catch((err) =>
    context.log.warn({ err }, "cannot take a failure off the desk"),
  );
}

/** Runs `work`. If it fails, this raises `fault` and rethrows. If it succeeds, this clears `fault`. */
export async function withFailureReport(
  context: Context,
  fault: Fault,
  work: () => Promise<unknown>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    await reportFailure(context, fault, error);
    throw error;
  }
  await clearFailure(context, fault.key);
}
