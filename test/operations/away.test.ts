import { expect, test } from "vitest";
import { comeBack, goAway } from "../../src/operations/access/away.ts";
import { deskOf, findCalls } from "../../src/operations/desk/read.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { auditRowOf } from "../../src/reports/audit-rows.ts";
import { HOUR } from "../../src/time/duration.ts";
import { configOf, inSlack, TEAM, useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const policy = `
policy: { default_mode: risk }
policies:
  - { match: pay.one, action: require_approval, approvers: [cfo], self_approve: false, editable: [n], grant: { up_to: 1h } }
  - { match: pay.two, action: require_approval, approvers: [finance], quorum: 2 }
`;
const teamWith = (covers: Record<string, string>) =>
  TEAM.replace(/^ {2}(\w+): \{/gm, (start, name) =>
    covers[name] ? `${start} cover: ${covers[name]},` : start,
  );
const pay = (action) => ({ connector: "pay", action, args: { n: 1 } });

async function start(covers: Record<string, string> = { cfo: "dev" }) {
  const made = await newDesk({ policy, team: teamWith(covers) });
  return {
    ...made,
    away: (name, until?) => goAway(made.desk, inSlack(name), { until }),
    back: (name) => comeBack(made.desk, inSlack(name)),
    hold: async (action, as?) =>
      (await made.ask(pay(action), { as })).execution_id,
    statusOf: async (action) => (await made.ask(pay(action))).status,
  };
}

test("a cover decides only during the absence, and the audit says in whose place", async () => {
  const { desk, away, back, hold, click, statusOf, events } = await start();
  const id = await hold("one");
  await expect(click("dev", id)).rejects.toThrow("may not decide");
  await away("cfo");
  expect((await deskOf(desk, "dev")).items).toMatchObject([{ id }]);
  await click("dev", id);
  await back("cfo");
  expect(await statusOf("one")).toBe("approved");
  await readHold(desk, inSlack("dev"), id);
  expect((await findCalls(desk, inSlack("dev"), { q: "pay" })).total).toBe(1);
  expect((await events()).map(auditRowOf).slice(-5)).toMatchObject([
    { event: "away", person: "cfo", detail: expect.stringContaining("by dev") },
    { event: "voted", person: "dev", detail: "as cover for cfo" },
    { event: "approved", person: "dev", detail: "with cover for cfo" },
    { event: "back", person: "cfo" },
    { event: "used" },
  ]);
  await expect(click("dev", await hold("two"))).rejects.toThrow("may not");
});

test("an absence ends by the clock, before any tick records it", async () => {
  const { desk, away, hold, click, pass, events } = await start();
  const id = await hold("one");
  await away("cfo", "until 2h");
  pass(2 * HOUR);
  await expect(click("dev", id)).rejects.toThrow("may not decide");
  await tick(desk);
  expect(await events("person.back")).toMatchObject([{ person: "cfo" }]);
});

test.each([
  ["dev", "cfo"],
  ["cfo", "dev"],
])("after %s has voted, %s has no second vote", async (first, second) => {
  const { away, hold, click, statusOf } = await start();
  const id = await hold("two");
  await away("cfo");
  await click(first, id);
  await expect(click(second, id)).rejects.toThrow("share one vote");
  await click("lead", id);
  expect(await statusOf("two")).toBe("approved");
});

test.each([
  ["an approver too", { cfo: "lead" }, "lead"],
  ["the cover of both approvers", { cfo: "dev", lead: "dev" }, "dev"],
])("a cover who is %s has one vote", async (_what, covers, cover) => {
  const { away, hold, click, statusOf } = await start(covers);
  const id = await hold("two");
  for (const name of ["cfo", "lead"]) await away(name);
  for (const _ of [1, 2]) await click(cover, id);
  expect(await statusOf("two")).toBe("pending_approval");
});

test("a cover's own cover does not inherit the place", async () => {
  const { away, hold, click } = await start({ cfo: "dev", dev: "oncall" });
  for (const name of ["cfo", "dev"]) await away(name);
  await expect(click("oncall", await hold("one"))).rejects.toThrow("may not");
});

test.each(["cfo", "dev"])(
  "cover is no way round self_approve for the work of %s",
  async (requester) => {
    const { away, hold, click, tokenOf } = await start();
    const as = await tokenOf({ kind: "agent", name: "bot", for: requester });
    await away("cfo");
    const id = await hold("one", as);
    await expect(click("dev", id)).rejects.toMatchObject({ code: "forbidden" });
    expect((await click("dev", id, "deny")).hold.state).toMatchObject({
      denial: { covers: "cfo" },
    });
  },
);

test("an unused approval goes when the team file names another cover", async () => {
  const { away, hold, click, statusOf, rewrite } = await start();
  await away("cfo");
  await click("dev", await hold("one"));
  rewrite({ team: teamWith({ cfo: "oncall" }) });
  expect(await statusOf("one")).toBe("pending_approval");
});

test("a cover may edit, which outlasts the absence, but may not make a grant", async () => {
  const { away, back, ask, click } = await start();
  const call = { ...pay("one"), accepts_edits: true };
  const id = (await ask(call)).execution_id;
  await away("cfo");
  await expect(click("dev", id, "approve", { grant: "1h" })).rejects.toThrow(
    "not more like it",
  );
  await click("dev", id, "approve", { args: { n: 2 } });
  await back("cfo");
  expect(await ask(call)).toMatchObject({ status: "approved", args: { n: 2 } });
});

test("an agent's token cannot send its person away", async () => {
  const { desk, tokenOf } = await start();
  const as = await tokenOf({ kind: "agent", name: "bot", for: "cfo" });
  await expect(goAway(desk, as, {})).rejects.toThrow("a person's token");
});

test.each([
  ["Monday", "2027-01-11"],
  ["thurs", "2027-01-07"],
  ["till 15 Jan 2027", "2027-01-15"],
])("on a Monday, away %s ends as %s begins", async (day, date) => {
  const { away } = await start();
  expect((await away("cfo", day)).until).toBe(Date.parse(date));
});

test.each([
  ["cfo", /desk.yaml:4.*their own cover/],
  ["deb", /desk.yaml:4.*Did you mean dev/],
  ["[dev, lead]", /desk.yaml:4.*one person/],
  ["finance", /desk.yaml:4.*not under people/],
])("cover: %s is refused", (cover, message) => {
  expect(() => configOf(teamWith({ cfo: cover }), policy)).toThrow(message);
});
