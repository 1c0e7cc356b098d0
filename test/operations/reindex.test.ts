import { expect, onTestFinished, test } from "vitest";
import { WEIGHTS } from "../../src/desk/ranking.ts";
import { verify } from "../../src/ledger/replay/verify.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { useDesks } from "../support/desk.ts";

const newDesk = useDesks();

test("findings follow a change of the ranking's weights", async () => {
  const { desk, report, click } = await newDesk();
  await report([
    { title: "high", severity: "P1" },
    { title: "low", severity: "P3" },
  ]);
  const titles = async () =>
    (await deskOf(desk, "lead")).items.map(({ title }) => title);
  expect(await titles()).toEqual(["high", "low"]);

  const { P3 } = WEIGHTS.severity;
  WEIGHTS.severity.P3 = 9;
  onTestFinished(() => {
    WEIGHTS.severity.P3 = P3;
  });
  await tick(desk);

  expect(await titles()).toEqual(["low", "high"]);
  const [low] = (await deskOf(desk, "lead")).items;
  await click("lead", low.id, "resolve");
  expect(await titles()).toEqual(["high"]);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});
