import { expect, test } from "vitest";
import { readCommand } from "../../adapters/chat/command.ts";
import { describePause } from "../../src/holds/pauses.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { inSlack, POLICY, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const lead = inSlack("lead");
const REFUND = { connector: "stripe", action: "create_refund" };
const BALANCE = { connector: "stripe", action: "balance", risk: "read" };

/** A desk that knows stripe from a held call, db1 from an allowed one, and gmail from its policy. */
async function busyDesk() {
  const policy = `${POLICY}policies: [{ match: "gmail.*", action: block }]`;
  const made = await makeDesk({ policy });
  const held = await made.ask(REFUND);
  await made.ask({ ...BALANCE, connector: "db1" });
  const block = (target, actor = lead) =>
    pause(made.desk, actor, { ...target, block: true });
  const status = async (call) => (await made.ask(call)).status;
  return { ...made, held, block, status };
}

test("a pause of one tool blocks that tool and no other", async () => {
  const { block, status, desk } = await busyDesk();
  const begun = await block({ connector: "Stripe.create_refund" });
  expect(begun.warning).toBeUndefined();
  expect(await status(REFUND)).toBe("blocked");
  expect(await status({ ...REFUND, action: "create-refund" })).toBe("blocked");
  expect(await status(BALANCE)).toBe("allowed");
  await resume(desk, lead, { connector: "stripe.create_refund" });
  expect(await status(REFUND)).toBe("pending_approval");
});

test("a pause of a tool takes back its unused approval", async () => {
  const { held, click, status, desk } = await busyDesk();
  await click("lead", held.execution_id);
  await pause(desk, lead, { connector: "stripe.create_refund" });
  expect(await status(REFUND)).toBe("pending_approval");
});

test("a name that looks like a slip is refused, and nothing is paused", async () => {
  const { block, desk } = await busyDesk();
  for (const [target, fix] of [
    [{ connector: "strpe" }, "mean stripe?"],
    [{ connector: "gmial" }, "mean gmail?"],
    [{ connector: "stripe.*" }, "mean stripe?"],
    [{ connector: "stripe, gmail" }, "mean stripe?"],
    [{ connector: "*" }, "one exact name"],
    [{ connector: "create_refund" }, "mean stripe.create_refund?"],
    [{ connector: "stripe.create_refnd" }, "mean stripe.create_refund?"],
    [{ connector: "strpe.payout" }, "mean stripe?"],
    [{ agent: "suport" }, "mean support?"],
  ]) {
    await expect(block(target)).rejects.toThrow(fix);
  }
  expect((await resume(desk, lead)).ended).toEqual([]);
});

test("a connector whose only hold has ended is still known", async () => {
  const { held, click, block } = await busyDesk();
  await click("lead", held.execution_id, "deny");
  await expect(block({ connector: "strpe" })).rejects.toThrow("mean stripe?");
});

test.each([
  { connector: "paypal" },
  { connector: "db2" },
  readCommand("pause --connector stripes --unseen").options,
])(
  "%j is paused before its first call, and the answer says so",
  async (target) => {
    const { block, status } = await busyDesk();
    const begun = await block(target);
    expect(describePause(begun)).toContain(
      "would be blocked, but none had been seen",
    );
    expect(begun.warning).toContain("db1, gmail, stripe");
    expect(await status({ ...BALANCE, connector: target.connector })).toBe(
      "blocked",
    );
  },
);

test("someone who may not pause learns no names", async () => {
  const { block } = await busyDesk();
  await expect(
    block({ connector: "strpe" }, inSlack("dev")),
  ).rejects.toMatchObject({ code: "forbidden" });
});
