// Answers that store nothing, but rest on what a failover could lose.
import { expect, test, vi } from "vitest";
import { callJob, callRequest } from "../../src/calls/request.ts";
import { Durability } from "../../src/ledger/durability/durability.ts";
import { actOnMany } from "../../src/operations/desk/act-on-many.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import {
  readReported,
  readSource,
} from "../../src/operations/findings/sources.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import { requestCall, takeJob } from "../../src/operations/holds/request.ts";
import { actOnHold } from "../../src/operations/holds/vote.ts";
import {
  pause,
  pauseAgentOf,
  resume,
} from "../../src/operations/oversight/pause.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { inSlack, MAIL, TEAM, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const lead = inSlack("lead");

/** The durability levels that the ledger waits for when `request` is made a second time. */
async function levelsOfRepeat({ ledger }, request) {
  const levels = [];
  const real = new Durability(ledger.redis, "", {
    marks: { guards: () => [] },
  });
  ledger.durability = {
    currentEpoch: () => ({}),
    isServerVerified: true,
    isCurrent: () => true,
    prepare: () => true,
    addOwnSteps: (steps, level) => real.addOwnSteps(steps, level),
    makeDurable: (_epoch, level) => levels.push(level),
    close() {},
  };
  await request();
  levels.length = 0;
  await request();
  return levels;
}

test.each([
  [
    "cancel",
    "stop",
    async ({ desk, agent, ask }) => {
      const { execution_id: id } = await ask(MAIL);
      return () => cancelHold(desk, agent, id);
    },
  ],
  [
    "pause of an agent at its limit",
    "stop",
    async ({ desk, ask }) => {
      await ask(MAIL);
      await ask({ ...MAIL, args: {} }).catch(() => {});
      const { items } = await deskOf(desk, "lead");
      const { id } = items.find(({ source }) => source === "desk");
      return () => pauseAgentOf(desk, lead, id);
    },
  ],
  [
    "denial",
    "stop",
    async ({ ask, desk }) => {
      const { execution_id: id } = await ask(MAIL);
      return () => actOnHold(desk, lead, id, "deny", {}).catch(() => {});
    },
  ],
  [
    "Deny all",
    "stop",
    async ({ desk, ask }) => {
      await ask(MAIL);
      await ask({ ...MAIL, args: {} }).catch(() => {});
      const { items } = await deskOf(desk, "lead");
      const { id } = items.find(({ source }) => source === "desk");
      // The item stays, as it does when the first answer fails.
      const count = vi.spyOn(desk.ledger, "count");
      count.mockResolvedValue(1);
      return () => actOnMany(desk, lead, { action: "deny", ids: [id] });
    },
  ],
  [
    "revocation of a token",
    "stop",
    async ({ desk }) =>
      () =>
        revokeTokens(desk, "support").catch(() => {}),
  ],
  [
    "request for an approved call, under its key",
    "release",
    async ({ desk, agent, ask, click }) => {
      await click("lead", (await ask(MAIL)).execution_id);
      return () => requestCall(desk, agent, callRequest.parse(MAIL), "key");
    },
  ],
  [
    "resume",
    "routine",
    async ({ desk }) => {
      await pause(desk, lead, {});
      return () => resume(desk, lead);
    },
  ],
  [
    "report of an outcome",
    "routine",
    async ({ desk, agent, ask, click }) => {
      const { execution_id: id } = await ask(MAIL);
      await click("lead", id);
      await ask(MAIL);
      return () => reportOutcome(desk, agent, id, { ok: true });
    },
  ],
  [
    "job",
    "routine",
    async ({ desk }) => {
      const job = { ...MAIL, agent: "runtime", execution_id: "run-1" };
      return () => takeJob(desk, callJob.parse(job));
    },
  ],
  [
    "read of a source",
    "routine",
    async ({ desk, agent, report }) => {
      await report([{ title: "Go ahead?" }]);
      return () => readSource(desk, agent, "audit");
    },
  ],
  [
    "read of an answer",
    "routine",
    async ({ desk, agent, report }) => {
      await report([{ title: "Go ahead?" }]);
      const [{ id }] = await readSource(desk, agent, "audit");
      return () => readReported(desk, agent, "audit", id);
    },
  ],
])("a repeated %s is confirmed as %s", async (_, level, prepare) => {
  const team = `${TEAM}agents: { support: { max_open: 1 } }`;
  const made = await freshDesk({ team });
  expect(await levelsOfRepeat(made.desk, await prepare(made))).toEqual([level]);
});

test("a pause that is not confirmed does not hold up the repeat of a pending call", async () => {
  const { desk, ask } = await freshDesk();
  await ask(MAIL);
  await levelsOfRepeat(desk, () => pause(desk, lead, {}, { isPress: true }));
  expect(await levelsOfRepeat(desk, () => ask(MAIL))).toEqual(["routine"]);
});
