import { expect, test } from "vitest";
import { verify } from "../../src/ledger/replay/verify.ts";
import { deskOf, summariseDesk } from "../../src/operations/desk/read.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY } from "../../src/time/duration.ts";
import { useDesks } from "../support/desk.ts";

const useDesk = useDesks();

/** One finding, for lead and cfo. */
async function oneFinding(severity = "P2") {
  const made = await useDesk();
  const reportAs = (severity) =>
    made.report([{ title: "A", severity, for: "finance" }]);
  const [id] = (await reportAs(severity)).ids;
  return {
    ...made,
    reportAs,
    answer: (who, action, more?) => made.click(who, id, action, more),
    row: async () => (await deskOf(made.desk, "lead", { all: true })).items[0],
    alerts: async () =>
      (await made.events("notice.due")).filter(
        ({ person, notice }) => person === "lead" && notice.kind === "alert",
      ),
  };
}

test.each([
  ["resolve", {}],
  ["defer", {}],
  ["defer", { until: "3w" }],
  ["ack", {}],
])(
  "after %s %j, a rise to P0 opens the finding and alerts",
  async (action, more) => {
    const { desk, reportAs, answer, row, alerts } = await oneFinding();
    const { item } = await answer("lead", action, more);
    await reportAs("P1");
    expect((await row()).status).toBe(item.status);
    await reportAs("P0");
    expect(await row()).toMatchObject({ status: "open", score: 4 });
    expect(await alerts()).toHaveLength(1);
    expect((await verify(desk.ledger)).differences).toEqual([]);
  },
);

test("a choice, even an empty one, is refused with any action but resolve", async () => {
  const { answer } = await oneFinding();
  await expect(answer("lead", "drop", { choice: "" })).rejects.toThrow(
    "goes with resolve",
  );
});

test("a dropped finding stays away when it rises to P0", async () => {
  const { reportAs, answer, row, alerts } = await oneFinding();
  await answer("lead", "drop");
  await reportAs("P0");
  expect((await row()).status).toBe("dropped");
  expect(await alerts()).toEqual([]);
});

test("a P0 alerts again only when a rise brings it back", async () => {
  const { reportAs, answer, row, alerts } = await oneFinding("P0");
  await reportAs("P1");
  await reportAs("P0");
  await answer("lead", "resolve");
  await reportAs("P0");
  expect((await row()).status).toBe("resolved");
  expect(await alerts()).toHaveLength(1);
  await reportAs("P1");
  await reportAs("P0");
  expect(await alerts()).toHaveLength(2);
});

test.each(["resolve", "drop", "defer", "ack", "reopen"])(
  "a stale %s leaves a colleague's answer and note as they are",
  async (action) => {
    const { answer, row } = await oneFinding();
    const { round } = await row();
    await answer("cfo", "resolve", { round, reason: "Paid" });
    await expect(answer("lead", action, { round })).rejects.toThrow(
      'cfo resolved it, with the note "Paid"',
    );
    const fresh = await row();
    expect(fresh).toMatchObject({ status: "resolved", note: "Paid" });
    expect(
      (await answer("lead", action, { round: fresh.round })).warning,
    ).toBeUndefined();
  },
);

test("of two answers that race from the same round, one is taken", async () => {
  const { answer, events } = await oneFinding();
  await Promise.allSettled([
    answer("cfo", "resolve", { round: 1 }),
    answer("lead", "drop", { round: 1 }),
  ]);
  expect(await events("finding.answered")).toHaveLength(1);
});

test("a page drawn before a rise to P0 cannot put the finding away", async () => {
  const { reportAs, answer, row } = await oneFinding();
  const { round } = await row();
  await reportAs("P0");
  await expect(answer("lead", "drop", { round })).rejects.toThrow("P0");
});

test("your own answer, or a deferral that has ended, does not make a page stale", async () => {
  const { desk, pass, answer, row } = await oneFinding();
  await answer("cfo", "defer", { round: 1, until: "24h" });
  pass(DAY);
  await tick(desk);
  await answer("lead", "resolve", { round: 1, reason: "Paid" });
  await answer("lead", "resolve", { round: 1 });
  expect(await row()).toMatchObject({ status: "resolved", note: "Paid" });
});

test.each(["resolve", "drop", "defer", "ack"])(
  "reopening after %s restores the full score",
  async (action) => {
    const { desk, answer, row } = await oneFinding("P1");
    await answer("lead", action);
    await answer("lead", "reopen");
    expect(await row()).toMatchObject({ status: "open", score: 3 });
    expect(await summariseDesk(desk, "lead")).toMatchObject({
      total: 1,
      pressing: true,
    });
  },
);
