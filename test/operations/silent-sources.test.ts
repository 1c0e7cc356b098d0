import { expect, onTestFinished, test } from "vitest";
import { deskOf } from "../../src/operations/desk/read.ts";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR } from "../../src/time/duration.ts";
import { TEAM, useDesks } from "../support/desk.ts";
import { startService } from "../support/service.mjs";

const useDesk = useDesks();
const expecting = (time) =>
  `${TEAM}sources: { Audit: { expect_every: ${time} } }`;

test("a source that has never reported is timed from when the team file was read", async () => {
  const { desk, pass } = await useDesk({ team: expecting("1h") });
  await recordConfig(desk);
  pass(2 * HOUR);
  await tick(desk);
  expect((await deskOf(desk, "lead")).items).toMatchObject([
    { key: "silent:audit", detail: expect.stringContaining("never reported") },
  ]);
});

test("a source that is taken out and expected again gets its full time", async () => {
  const { desk, pass, rewrite } = await useDesk({ team: expecting("1h") });
  await tick(desk);
  rewrite({ team: TEAM });
  await tick(desk);
  pass(2 * HOUR);
  rewrite({ team: expecting("1h") });
  await tick(desk);
  expect((await deskOf(desk, "lead")).total).toBe(0);
});

test("the running service looks when a source falls due, and does not wait for the minute", async () => {
  const service = await startService({ team: expecting("1s") });
  onTestFinished(() => service.close());
  const lead = await service.person("lead");
  const keys = async () =>
    (await lead.get("/v1/desk")).body.items.map(({ key }) => key);
  await expect.poll(keys, { timeout: 15_000 }).toEqual(["silent:audit"]);
  service.writeTeam(`${TEAM}sources: { backup: { expect_every: 1s } }`);
  await expect.poll(keys, { timeout: 15_000 }).toEqual(["silent:backup"]);
});
