import { expect, test } from "vitest";
import { deskOf } from "../../src/operations/desk/read.ts";
import { faultId } from "../../src/operations/findings/faults.ts";
import { recordAcceptedLoss } from "../../src/operations/oversight/history-loss.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY } from "../../src/time/duration.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test.each(["resolve", "defer"])(
  "the P0 of an unsettled loss comes back if an earlier release let someone %s it",
  async (action) => {
    const { desk } = await freshDesk();
    await recordAcceptedLoss(desk, "1-0");
    const at = desk.now();
    const by = { person: "lead", surface: "cli", at };
    const until = action === "defer" ? at + DAY : undefined;
    await desk.ledger.transact(async (tx) =>
      tx.emit({
        type: "finding.answered",
        at,
        finding: faultId("rewind:1"),
        answer: { action, by, until },
      }),
    );
    const keys = async () =>
      (await deskOf(desk, "lead")).items.map(({ key }) => key);
    expect(await keys()).not.toContain("rewind:1");
    await tick(desk);
    expect(await keys()).toContain("rewind:1");
  },
);
