import { type Command, Option } from "commander";
import { counted } from "../../src/cards/message/message.ts";
import {
  formatHead,
  type Head,
  parseHead,
} from "../../src/ledger/seal/chain.ts";
import type { SealCheck } from "../../src/ledger/seal/check.ts";
import { truncatedFault } from "../../src/ledger/seal/fault.ts";
import { Refusal } from "../../src/refusal.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";

export const HEAD_OPTION = [
  "--head <head>",
  "a head from `desk ledger head`, which the ledger must still contain",
  parseHead,
] as const;

export interface HeadOptions extends Output {
  head?: Head;
}

/** The `seal` field of `verify --json`. */
export function sealReport({
  sealed,
  unsealed,
  discontinuities,
  lost,
  fault,
}: SealCheck) {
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

export function linesOfSeal(seal: ReturnType<typeof sealReport>): string[] {
  const { message, sealed, unsealed = 0, lost, rewound, resealed } = seal;
  const rest = `${counted(unsealed, "event")} ${unsealed === 1 ? "is" : "are"} not sealed yet`;
  const holds = `The seal holds for ${counted(sealed, "event")}`;
  const intact =
    unsealed === 0
      ? `${holds}, and none is unsealed.`
      : `${sealed > 0 ? `${holds}. ` : ""}${rest}, which a running service does within five seconds.`;
  return [
    message ?? intact,
    ...(lost ? [lost.message] : []),
    ...rewound.map(
      ({ at, event }) =>
        `History went back, as recorded at ${at} (event ${event}). The seal cannot tell what was lost.`,
    ),
    ...resealed.map(
      ({ at, event }) =>
        `The ledger was resealed as it stood at ${at} (event ${event}).`,
    ),
  ];
}

function printHead(output: Output, head: Head) {
  const { count: events, id: event } = head;
  print(output, { head: formatHead(head), events, event }, (one) => [one.head]);
}

async function exportHead(output: Output): Promise<void> {
  const { withContext } = await import("../service/open.ts");
  const { sealNow } = await import("../../src/ledger/seal/sealer.ts");
  const head = await withContext(({ ledger, keyStore }) =>
    sealNow(ledger, keyStore),
  );
  if (head) return printHead(output, head);
  throw new Refusal("not_found", "The ledger has no event yet, so no head.");
}

async function resealLedger(options: HeadOptions & { acceptChanges?: true }) {
  const { withContext } = await import("../service/open.ts");
  const { reseal } = await import("../../src/operations/oversight/seal.ts");
  const { acceptChanges, head: kept } = options;
  const head = await withContext((context) =>
    reseal(context, context.keyStore, { acceptChanges, kept }),
  );
  const result = {
    resealed: head !== undefined,
    head: head && formatHead(head),
  };
  print(options, result, ({ head }) => [
    head
      ? `Resealed with this machine's key, which every other machine needs too. The head is now ${head}`
      : "The seal holds, so nothing was resealed.",
  ]);
}

export function addSealCommands(ledger: Command): void {
  ledger
    .command("head")
    .description("print the head of the seal, for keeping elsewhere")
    .option(...JSON_OPTION)
    .action(exportHead);
  ledger
    .command("reseal")
    .description("seal the ledger with a new key, after the old one is lost")
    .addOption(
      new Option(
        "--accept-changes",
        "reseal even if the seal is broken",
      ).conflicts("head"),
    )
    .option(...HEAD_OPTION)
    .option(...JSON_OPTION)
    .action(resealLedger);
}
