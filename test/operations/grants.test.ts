import { expect, onTestFinished, test } from "vitest";
import { offerVersion } from "../../src/grants/offer.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import {
  listGrants,
  revokeGrant,
} from "../../src/operations/oversight/grants.ts";
import { readLog } from "../../src/operations/oversight/log.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { revokeTokens } from "../../src/operations/oversight/tokens.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import { connectDesk, inSlack, TEAM, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const LEAD = inSlack("lead");

const policyWith = ({ calls = 100, above = "", more = "" } = {}) => `
policy: { default_mode: risk }
policies:
${above}
  - match: gmail.send
    action: require_approval
    approvers: [finance]
    grant: { up_to: 8h, same: [to], calls: ${calls} }
    ${more}
`;

const mail = (text, more = {}) => ({
  connector: "gmail",
  action: "send",
  args: { to: "a@example.com", text, ...more },
});

async function start(options?) {
  const made = await makeDesk({ policy: policyWith(options) });
  const hold = async (body) => (await made.ask(body)).execution_id;
  return {
    ...made,
    hold,
    status: async (body, how?) => (await made.ask(body, how)).status,
    grant: async (who = "cfo", more = {}) => {
      const id = await hold(mail("first"));
      return (await made.click(who, id, "approve", { grant: "1h", ...more }))
        .grant;
    },
    offered: async (id, who = LEAD) =>
      (await readHold(made.desk, who, id)).offered,
  };
}

const rowsOf = async (stream) => {
  const rows = [];
  for await (const row of stream) if (!row.end) rows.push(row);
  return rows;
};

test("a covered call runs at once, and is in the audit and the log with who granted it", async () => {
  const { desk, agent, ask, grant, status } = await start();
  const { id } = await grant();
  expect(await status(mail("first"))).toBe("approved");
  const answer = await ask(mail("second"));
  expect(answer).toMatchObject({
    status: "allowed",
    grant: id,
    decided_by: "cfo",
  });
  await reportOutcome(desk, agent, answer.execution_id, { ok: true });
  await desk.callLog.flush();

  const audit = await rowsOf(readAudit(desk, {}));
  expect(audit.filter((row) => row.grant === id)).toMatchObject([
    { event: "grant_made", person: "cfo" },
    {
      event: "grant_used",
      person: "cfo",
      tool: "gmail.send",
      args: { text: "second" },
      outcome: "succeeded",
    },
  ]);
  expect(await rowsOf(readLog(desk, {}))).toMatchObject([
    { verdict: "ask" },
    { verdict: "allow", grant: id, decided_by: ["cfo"] },
  ]);
});

test("a call that differs in anything but its other arguments is asked", async () => {
  const { grant, status, tokenOf } = await start();
  await grant();
  const others = [
    mail("x", { to: "b@example.com" }),
    mail("x", { bcc: "b@example.com" }),
    mail("x", { CC: ["b@example.com"] }),
    { ...mail("x"), account: "ceo" },
    { ...mail("x"), workspace: { root: "/srv/other" } },
  ];
  for (const other of others) {
    expect(await status(other)).toBe("pending_approval");
  }
  for (const holder of [{ name: "sales" }, { name: "support", for: "dev" }]) {
    const as = await tokenOf({ kind: "agent", ...holder });
    expect(await status(mail("x"), { as })).toBe("pending_approval");
  }
  expect(await status(mail("x", { cc: [] }))).toBe("allowed");
});

test("of racing calls in two processes, exactly as many run as were granted", async () => {
  const { address, clock, agent, ask, grant, desk } = await start({
    calls: 150,
  });
  const policy = policyWith({ calls: 150 });
  const other = await connectDesk(address, { policy, clock });
  onTestFinished(() => other.redis.disconnect());
  await grant();
  const answers = await Promise.all(
    Array.from({ length: 200 }, (_, n) =>
      [ask, other.ask][n % 2](mail(`${n}`), { as: agent }),
    ),
  );
  expect(answers.filter(({ grant }) => grant)).toHaveLength(150);
  expect(await listGrants(desk, LEAD)).toEqual([]);
});

test("a retried request gets its answer again and counts once, until the grant is revoked", async () => {
  const { desk, ask, grant, status, events } = await start({ calls: 1 });
  const { id } = await grant();
  const answer = await ask(mail("x"), { key: "k" });
  expect(await ask(mail("x"), { key: "k" })).toEqual(answer);
  expect(await events("grant.used")).toHaveLength(1);
  await revokeGrant(desk, LEAD, id);
  expect(await status(mail("x"), { key: "k" })).toBe("pending_approval");
});

test("an audit of one tool or agent shows that its grant was revoked", async () => {
  const { desk, grant } = await start();
  const { id, agent } = await grant();
  await revokeGrant(desk, LEAD, id);
  for (const query of [{ tool: "gmail" }, { agent }]) {
    expect((await rowsOf(readAudit(desk, query))).at(-1)).toMatchObject({
      event: "grant_revoked",
      grant: id,
      person: "lead",
    });
  }
});

test.each([
  [
    "a pause",
    1,
    async ({ desk }) => {
      await pause(desk, LEAD, {});
      await resume(desk, LEAD, {});
    },
  ],
  ["an undo", 0, ({ click }, id) => click("cfo", id, "undo")],
])(
  "after %s and then a lost vote, a grant releases %i waiting calls",
  async (_, released, reopen) => {
    const made = await start();
    const { desk, click, hold, grant, rewrite } = made;
    const id = await hold(mail("other"));
    await click("cfo", id, "approve");
    await reopen(made, id);
    await click("cfo", id, "approve");
    rewrite({ team: TEAM.replace("[lead, cfo]", "[lead]") });
    await tick(desk);
    expect((await grant("lead")).used).toBe(released);
  },
);

const ENDS = {
  time: ({ pass }) => pass(HOUR),
  revoked: ({ desk }, { id }) => revokeGrant(desk, LEAD, id),
  "revoked by an undo": ({ click }, { hold }) => click("cfo", hold, "undo"),
  rule: ({ rewrite }) => rewrite({ policy: policyWith({ more: "ttl: 2h" }) }),
  "maker leaving the group": ({ rewrite }) =>
    rewrite({ team: TEAM.replace("[lead, cfo]", "[lead]") }),
  "maker losing their chat id": ({ rewrite }) =>
    rewrite({ team: TEAM.replace("U0CFO", "U0OTHER") }),
};

test.each(Object.keys(ENDS))(
  "a grant ends for good, with what it released: %s",
  async (name) => {
    const made = await start();
    const { desk, hold, grant, status, rewrite, events } = made;
    await hold(mail("waiting"));
    await ENDS[name](made, await grant());
    expect(await status(mail("waiting"))).toBe("pending_approval");
    expect(await status(mail("x"))).toBe("pending_approval");
    expect(await listGrants(desk, LEAD)).toEqual([]);

    await tick(desk);
    rewrite({ team: TEAM, policy: policyWith() });
    expect(await status(mail("y"))).toBe("pending_approval");
    const cause = name.split(" ")[0];
    expect(await events("grant.ended")).toMatchObject([{ cause }]);
  },
);

test("a grant ends with the token that it was made with", async () => {
  const { desk, grant, status, tokenOf } = await start();
  await grant(await tokenOf({ kind: "person", name: "cfo" }));
  expect(await status(mail("x"))).toBe("allowed");
  await revokeTokens(desk, "cfo");
  expect(await status(mail("y"))).toBe("pending_approval");
});

test("an edit elsewhere leaves a grant, and a new rule above it wins, also over what it released", async () => {
  const { hold, grant, status, rewrite } = await start();
  await hold(mail("secret plan"));
  await grant();
  const above = `  - { match: gmail.send, action: require_approval, conditions: [{ arg: text, match: "secret*" }] }`;
  rewrite({ policy: policyWith({ above }) });
  expect(await status(mail("x"))).toBe("allowed");
  expect(await status(mail("secret plan"))).toBe("pending_approval");
  expect(await status(mail("secret too"))).toBe("pending_approval");
});

test("during a pause no grant is used or made, and the pause voids what one had let go", async () => {
  const { desk, hold, grant, status, click, offered } = await start();
  await hold(mail("waiting"));
  await grant();
  await status(mail("retried"), { key: "k" });
  await pause(desk, LEAD, {});
  expect(await status(mail("retried"), { key: "k" })).toBe("pending_approval");
  const id = await hold(mail("x"));
  expect(await offered(id)).toBeUndefined();
  await expect(click("cfo", id, "approve", { grant: "1h" })).rejects.toThrow(
    "a pause is in force",
  );
  await resume(desk, LEAD);
  expect(await status(mail("waiting"))).toBe("pending_approval");
  expect(await status(mail("x"))).toBe("pending_approval");
  expect(await status(mail("y"))).toBe("allowed");
});

test("a call that a person denied is neither covered nor released, however late it comes again", async () => {
  const { hold, grant, status, click, pass } = await start();
  await click("lead", await hold(mail("no")), "deny");
  await grant();
  expect(await status(mail("no"))).toBe("denied");
  pass(20 * MINUTE);
  expect(await status(mail("no"))).toBe("pending_approval");

  const other = (text) => mail(text, { to: "b@example.com" });
  await click("lead", await hold(other("no")), "deny");
  pass(20 * MINUTE);
  await hold(other("no"));
  await click("cfo", await hold(other("yes")), "approve", { grant: "1h" });
  expect(await status(other("no"))).toBe("pending_approval");
});

test("a press releases no more waiting calls than its sentence said, and they count", async () => {
  const { hold, status, click, offered, pass } = await start({ calls: 3 });
  const id = await hold(mail("first"));
  await hold(mail("one"));
  await hold(mail("two"));
  await hold(mail("other", { to: "b@example.com" }));
  const gone = await hold(mail("gone"));
  const view = await offered(id);
  expect(view.releases).toBe(3);
  await click("cfo", gone, "deny");
  pass(1);
  await hold(mail("late"));
  await click("cfo", id, "approve", { grant: "8h", offer: offerVersion(view) });
  const statuses = [];
  for (const text of ["one", "two", "late", "third", "fourth"]) {
    statuses.push(await status(mail(text)));
  }
  expect(statuses).toEqual([
    "approved",
    "approved",
    "pending_approval",
    "allowed",
    "pending_approval",
  ]);
});

test("a grant that is refused approves nothing", async () => {
  const more = "escalate: { after: 5m, to: [oncall] }";
  const made = await start({ more });
  const { hold, status, click, offered, pass, rewrite, events } = made;
  const id = await hold(mail("first"));
  const stale = offerVersion(await offered(id));
  pass(10 * MINUTE);
  rewrite({ policy: policyWith({ more, calls: 5000 }) });
  const refusals = [
    ["cfo", { grant: "9h" }, "up to 8h"],
    ["cfo", { grant: "8" }, "up to 8h"],
    ["cfo", { grant: "" }, "up to 8h"],
    ["cfo", { grant: "1h", offer: stale }, "has changed"],
    ["cfo", { grant: "1h", round: 2 }, "reopened"],
    ["dev", { grant: "1h" }, "may not decide"],
    ["oncall", { grant: "1h" }, "escalated to you"],
  ];
  for (const [who, given, words] of refusals) {
    await expect(click(who, id, "approve", given)).rejects.toThrow(words);
  }
  await expect(click("cfo", id, "deny", { grant: "1h" })).rejects.toThrow(
    "goes with approve",
  );
  expect(await status(mail("first"))).toBe("pending_approval");
  expect(await events("grant.made")).toEqual([]);
});

test("a queued call is neither covered nor offered a grant", async () => {
  const { desk, grant, click, offered } = await start();
  await grant();
  const job = { ...mail("x"), agent: "support", execution_id: "run-1" };
  const { id } = await takeJob(desk, job);
  expect(await offered(id)).toBeUndefined();
  await expect(click("cfo", id, "approve", { grant: "1h" })).rejects.toThrow(
    "its runtime asks",
  );
});

test("only those who could approve such calls, and managers, see or revoke a grant", async () => {
  const { desk, agent, grant } = await start();
  const { id } = await grant();
  expect(await listGrants(desk, inSlack("dev"))).toEqual([]);
  await expect(revokeGrant(desk, inSlack("dev"), id)).rejects.toThrow(
    "Ask cfo",
  );
  await expect(listGrants(desk, agent)).rejects.toThrow("a person's");
  expect(await listGrants(desk, inSlack("cfo"))).toMatchObject([{ id }]);
});

test("a call that a person edited does not run in its first form under a grant", async () => {
  const { hold, grant, status, click } = await start({
    more: "editable: [text]",
  });
  const rude = { ...mail("rude"), accepts_edits: true };
  await click("cfo", await hold(rude), "approve", { args: { text: "kind" } });
  expect(await status(rude)).toBe("approved");
  await grant();
  expect(await status({ ...rude, again: true })).toBe("pending_approval");
});
