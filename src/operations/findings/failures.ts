// Background work has nobody to answer to, so its failures go on the desk and the rest goes on.
import { ConnectionLost } from "../../ledger/durability/server.ts";
import { faults } from "../../ledger/views/views.ts";
import { messageOf } from "../../refusal.ts";
import type { Context } from "../context.ts";
import { clearFault, type Fault, faultId, raiseFaultIn } from "./faults.ts";

/** With its cause, which is where `fetch` and Redis say what went wrong. */
export function describeFailure(error: unknown): string {
  const cause = error instanceof Error && error.cause;
  const words = messageOf(error).replace(/\.$/, "");
  return cause ? `${words} (${messageOf(cause)})` : words;
}

/**
 * Never throws, since Redis may be what failed. A setback that stands keeps its first words:
 * each change would be a ledger entry, and work that is retried can fail in new words for ever.
 */
export async function reportFailure(
  context: Context,
  fault: Fault,
  err: unknown,
) {
  context.log.error({ err }, fault.title);
  // A failover is over by the next try.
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

/** Never throws, so that work which is done is not done again. */
export async function clearFailure(context: Context, key: string) {
  await clearFault(context, key).catch((err) =>
    context.log.warn({ err }, "cannot take a failure off the desk"),
  );
}

/** `fault` stands from a failure of `work`, which is thrown on, until its next success. */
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
