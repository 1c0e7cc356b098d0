// The commands that check or repair the ledger: verify, rebuild, head, reseal and settle.
import { counted } from "../../../src/cards/message/message.ts";
import {
  type Compared,
  rebuild,
  verify,
} from "../../../src/ledger/replay/verify.ts";
import { formatHead, type Head } from "../../../src/ledger/seal/chain.ts";
import type { SealCheck } from "../../../src/ledger/seal/check.ts";
import { truncatedFault } from "../../../src/ledger/seal/fault.ts";
import { sealNow } from "../../../src/ledger/seal/sealer.ts";
import { settleHistoryLoss } from "../../../src/operations/oversight/history-loss.ts";
import { reseal } from "../../../src/operations/oversight/seal.ts";
import { Refusal } from "../../../src/refusal.ts";
import { withContext } from "../../service/open.ts";
import { type Lines, type Output, print } from "../../terminal/print.ts";

const MAX_DIFFERENCES_SHOWN = 20;

interface Options extends Output {
  head?: Head;
  acceptChanges?: true;
}

function linesOfViews(found: Compared & { mended?: number }): Lines {
  const { events, mended, differences, unlisted = 0 } = found;
  const done = mended === undefined ? "" : ` Mended ${mended} entries.`;
  if (differences.length === 0)
    return `The views match the ledger's ${events} events.${done}`;
  return [
    differences
      .slice(0, MAX_DIFFERENCES_SHOWN)
      .map(({ key, id, problem }) => `${key} ${id}: ${problem}`),
    `${differences.length + unlisted} entries differ from the ledger's ${events} events.${done} Run \`desk ledger rebuild\`.`,
  ];
}

/** The `seal` field of `verify --json`. */
function sealReport(check: SealCheck) {
  const { sealed, unsealed, discontinuities, lost, fault } = check;
  const eventsOfType = (wanted: string) =>
    discontinuities
      .filter(({ type }) => type === wanted)
      .map(({ id, at }) => ({ event: id, at: new Date(at).toISOString() }));
  return {
    ok: !fault,
    problem: fault?.problem,
    event: fault?.event,
    message: fault?.message,
    sealed: sealed.count,
    unsealed,
    head: !fault && sealed.count > 0 ? formatHead(sealed) : undefined,
    lost: lost && {
      head: formatHead(lost),
      message: truncatedFault(lost).message,
    },
    rewound: eventsOfType("history.rewound"),
    resealed: eventsOfType("ledger.resealed"),
  };
}

function linesOfSeal(seal: ReturnType<typeof sealReport>): Lines {
  const { message, sealed, unsealed = 0, lost, rewound, resealed } = seal;
  const rest = `${counted(unsealed, "event")} ${unsealed === 1 ? "is" : "are"} not sealed yet`;
  const holds = `The seal holds for ${counted(sealed, "event")}`;
  const intact =
    unsealed === 0
      ? `${holds}, and none is unsealed.`
      : `${sealed > 0 ? `${holds}. ` : ""}${rest}, which a running service does within five seconds.`;
  return [
    message ?? intact,
    lost?.message,
    rewound.map(
      ({ at, event }) =>
        `History went back, as recorded at ${at} (event ${event}). The seal cannot tell what was lost.`,
    ),
    resealed.map(
      ({ at, event }) =>
        `The ledger was resealed as it stood at ${at} (event ${event}).`,
    ),
  ];
}

export async function verifyLedger(options: Options): Promise<void> {
  const found = await withContext(({ ledger, keyStore }) =>
    verify(ledger, { keyStore, kept: options.head }),
  );
  const seal = sealReport(found.seal);
  const ok = seal.ok && found.differences.length === 0;
  print(options, { ok, ...found, seal }, () => [
    (seal.ok || seal.problem === "key") && linesOfViews(found),
    linesOfSeal(seal),
  ]);
  if (!ok) process.exitCode = 1;
}

export async function rebuildViews(options: Output): Promise<void> {
  const found = await withContext(({ ledger, keyStore }) =>
    rebuild(ledger, { keyStore }),
  );
  const ok = found.differences.length === 0;
  print(options, { ok, ...found }, linesOfViews);
  if (!ok) process.exitCode = 1;
}

export async function printHead(options: Output): Promise<void> {
  const head = await withContext(({ ledger, keyStore }) =>
    sealNow(ledger, keyStore),
  );
  if (!head)
    throw new Refusal("not_found", "The ledger has no event yet, so no head.");
  const result = { head: formatHead(head), events: head.count, event: head.id };
  print(options, result, () => result.head);
}

export async function resealLedger(options: Options): Promise<void> {
  const { acceptChanges, head: kept } = options;
  const newHead = await withContext((context) =>
    reseal(context, context.keyStore, { acceptChanges, kept }),
  );
  const head = newHead && formatHead(newHead);
  print(options, { resealed: head !== undefined, head }, () => [
    head
      ? `Resealed with this machine's key, which every other machine needs too. The head is now ${head}`
      : "The seal holds, so nothing was resealed.",
  ]);
}

export async function settle(options: Output): Promise<void> {
  const settled = await withContext(settleHistoryLoss);
  print(options, { settled }, () => [
    settled
      ? "Settled. Calls that the policy allows run again, and limits count what the ledger has."
      : "There is nothing to settle.",
  ]);
}
