// What is one person's: their vote, and the calls that were made for them.
import { expect, test } from "vitest";
import { readDesk } from "../../src/operations/desk/read.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import {
  listOwnHolds,
  readCall,
  readHold,
} from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { DAY } from "../../src/time/duration.ts";
import { inSlack, MAIL } from "../support/desk.ts";
import { useGates } from "./rig.ts";

const start = useGates();
const QUORUM =
  "[{ match: gmail.send, action: require_approval, approvers: [finance], quorum: 2 }]";
const OWN = { own: true, round: 1 };
const votersOf = ({ hold }) => hold.votes.map(({ person }) => person);

test("undoing one's own vote on an approved call leaves a colleague's", async () => {
  const { hold, click, status } = await start(QUORUM);
  const id = await hold(MAIL);
  await click("lead", id);
  await click("cfo", id);
  expect(votersOf(await click("lead", id, "undo", OWN))).toEqual(["cfo"]);
  expect(await status(MAIL)).toBe("pending_approval");
  await click("lead", id);
  expect(await status(MAIL)).toBe("approved");
});

test("undoing one's own denial leaves a colleague's vote", async () => {
  const { hold, click } = await start(QUORUM);
  const id = await hold(MAIL);
  await click("cfo", id);
  await click("lead", id, "deny");
  expect(votersOf(await click("lead", id, "undo", OWN))).toEqual(["cfo"]);
});

test("the undo of a vote does not take back the denial that followed it", async () => {
  const { hold, click, status } = await start(QUORUM);
  const id = await hold(MAIL);
  await click("lead", id);
  await click("lead", id, "deny");
  await expect(click("lead", id, "undo", OWN)).rejects.toThrow("stands");
  expect(await status(MAIL)).toBe("denied");
});

test("an agent that acts for one person cannot reach a colleague's calls", async () => {
  const { desk, tokenOf, hold, ask } = await start(
    "[{ match: crm.add, action: always_run, limit: { calls: 5, per: 1h } }]",
  );
  const hook = (holder) =>
    tokenOf({ kind: "agent", name: "claude-code", ...holder });
  const own = await hook({ for: "cfo" });
  const id = await hold(MAIL, { as: own });
  const pass = await hold({ connector: "crm", action: "add" }, { as: own });

  for (const other of [await hook({ for: "dev" }), await hook({})]) {
    expect(await listOwnHolds(desk, other)).toEqual([]);
    for (const reach of [
      () => readHold(desk, other, id),
      () => cancelHold(desk, other, id),
      () => reportOutcome(desk, other, id, { ok: true }),
      () => ask({ ...MAIL, execution_id: id }, { as: other }),
    ]) {
      await expect(reach()).rejects.toThrow("no such call");
    }
    await expect(readCall(desk, other, pass)).rejects.toMatchObject({
      code: "not_found",
    });
    await expect(
      reportOutcome(desk, other, pass, { ok: true }),
    ).rejects.toMatchObject({ code: "not_found" });
  }
  expect(await listOwnHolds(desk, await hook({ for: "cfo" }))).toHaveLength(1);
  expect(await listOwnHolds(desk, await hook({ relay: true }))).toHaveLength(1);
});

test("a denial that is undone meets the policy as it is now", async () => {
  const { hold, click, rewrite } = await start();
  const id = await hold(MAIL);
  await click("lead", id, "deny");
  rewrite({ policy: "policies: [{ match: gmail.send, action: block }]" });
  expect((await click("lead", id, "undo")).hold.state.status).toBe("blocked");
});

test("a call that expired is not quoted to a colleague whose own call expired", async () => {
  const { desk, tokenOf, hold, pass } = await start();
  for (const person of ["cfo", "dev"]) {
    const as = await tokenOf({ kind: "agent", name: "coder", for: person });
    await hold({ ...MAIL, args: { to: `friend-of-${person}` } }, { as });
    pass(2 * DAY);
    await refreshOpenHolds(desk);
  }
  const seen = JSON.stringify(await readDesk(desk, inSlack("cfo"), {}));
  expect(seen).toContain("friend-of-cfo");
  expect(seen).not.toContain("friend-of-dev");
});

test("a manager who voted takes back a colleague's denial only by naming its round", async () => {
  const { hold, click, status } = await start(QUORUM);
  const id = await hold(MAIL);
  await click("lead", id);
  await click("cfo", id, "deny");
  await expect(click("lead", id, "undo")).rejects.toThrow("--round 1");
  expect(await status(MAIL)).toBe("denied");
  await click("lead", id, "undo", { round: 1 });
  expect(await status(MAIL)).toBe("pending_approval");
});
