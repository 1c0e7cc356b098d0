import { afterAll, beforeAll, expect, test } from "vitest";
import { startDiscord, startSlack } from "../fakes/index.mjs";
import { startService } from "../support/service.mjs";
import { webSession } from "../support/web-session.ts";

const policy = `
policy: { default_mode: risk }
policies:
  - match: stripe.create_refund
    description: Large refunds need two people
    action: require_approval
    conditions: [{ arg: amount, gt: 50000 }]
    approvers: [finance]
    quorum: 2
    channel: money
  - match: stripe.create_refund
    action: require_approval
    approvers: [finance]
    channel: money
  - match: accounts.unlock
    action: require_approval
    escalate: { after: 2s, to: [oncall] }
`;

let slack: Awaited<ReturnType<typeof startSlack>>;
let discord: typeof slack;
let service: Awaited<ReturnType<typeof startService>>;
let agent: ReturnType<typeof service.api>;

beforeAll(async () => {
  [slack, discord] = await Promise.all([startSlack(), startDiscord()]);
  const ids = (kind, name) =>
    `{ slack: ${slack[kind][name]}, discord: ${discord[kind][name]} }`;
  const team = `
people:
  lead: ${ids("users", "lead")}
  cfo: ${ids("users", "cfo")}
  oncall: { discord: ${discord.users.oncall} }
managers: [lead]
groups: { finance: [lead, cfo] }
channels:
  default: ${ids("channels", "approvals")}
  money: ${ids("channels", "finance")}
`;
  service = await startService({
    team,
    policy,
    env: { ...slack.env, ...discord.env },
  });
  agent = await service.agent();
  await Promise.all([slack.ready(), discord.ready()]);
});
afterAll(async () => {
  await service.close();
  await Promise.all([slack.close(), discord.close()]);
});

const refund = (amount) => ({
  connector: "stripe",
  action: "create_refund",
  args: { amount },
});
const mail = (to) => ({ connector: "gmail", action: "send", args: { to } });
const ask = async (call, wait = 0) =>
  (await agent.post(`/v1/calls?wait=${wait}`, call)).body;

/** Holds a call. `shows` waits until its card says so on both platforms, and gives both copies. */
async function hold(call, channel = "approvals") {
  const { execution_id: id } = await ask(call);
  const shows = async (words) => {
    const pattern = new RegExp(`(?=.*${id})(?=.*${words})`, "s");
    const copies = [slack, discord].map((chat) =>
      chat.message(pattern, chat.channels[channel]),
    );
    const [inSlack, inDiscord] = await Promise.all(copies);
    return { inSlack, inDiscord };
  };
  return { id, shows, ...(await shows("Approval needed")) };
}

async function smallRefund() {
  const { id, inDiscord, shows } = await hold(refund(1200), "finance");
  await (await discord.click(inDiscord, "Approve", discord.users.oncall)).shown(
    "may not decide",
  );
  await discord.click(inDiscord, "Approve", discord.users.cfo);
  expect(await ask(refund(1200), 30)).toMatchObject({
    status: "approved",
    decided_by: "cfo",
  });
  await agent.post(`/v1/calls/${id}/outcome`, { ok: true });
  await shows("succeeded");
  return id;
}

async function largeRefund() {
  const { id, inSlack, inDiscord, shows } = await hold(
    refund(90_000),
    "finance",
  );
  await (await slack.click(inSlack, "Approve", slack.users.lead)).shown(
    "1 of 2",
  );
  await (await discord.click(inDiscord, "Approve", discord.users.lead)).shown(
    "1 of 2",
  );
  const web = await webSession(
    service.url,
    (await service.desk(["login"])).stdout,
  );
  expect(
    (await web(`/calls/${id}`, { action: "approve", round: 1 })).status,
  ).toBe(303);
  await shows("1 of 2");
  expect((await ask(refund(90_000))).status).toBe("pending_approval");
  await slack.click(inSlack, "Approve", slack.users.cfo);
  expect(await ask(refund(90_000), 30)).toMatchObject({
    status: "approved",
    decided_by: "lead, cfo",
  });
  return id;
}

async function escalation() {
  const unlock = { connector: "accounts", action: "unlock", args: { user: 7 } };
  const { id } = await hold(unlock);
  const dm = await discord.dm(discord.users.oncall, "Escalated to you");
  await discord.click(dm, "Approve", discord.users.oncall);
  expect(await ask(unlock, 30)).toMatchObject({
    status: "approved",
    decided_by: "oncall",
  });
  return id;
}

async function mistakenDenial() {
  const { id, inSlack: stale, shows } = await hold(mail("a@example.com"));
  const form = await (
    await slack.click(stale, "Deny", slack.users.lead)
  ).opened();
  await form.submit("Wrong card");
  await discord.click(
    (await shows("Wrong card")).inDiscord,
    "Undo",
    discord.users.lead,
  );
  const { inSlack } = await shows("Pending again");
  await (await slack.click(stale, "Approve", slack.users.lead)).shown(
    "reopened",
  );
  await slack.click(inSlack, "Approve", slack.users.lead);
  expect((await ask(mail("a@example.com"), 30)).status).toBe("approved");
  return id;
}

async function brake() {
  const { id, inSlack, shows } = await hold(mail("b@example.com"));
  await slack.click(inSlack, "Approve", slack.users.lead);
  await shows("Not collected yet");
  await (await discord.command(discord.users.lead, "pause")).shown("Paused");
  await shows("taken back in a pause");
  await (await slack.command(slack.users.lead, "resume")).shown("Resumed");
  expect((await ask(mail("b@example.com"))).status).toBe("pending_approval");
  return id;
}

test("a support team's day on both platforms is all in the audit", async () => {
  const ids = [
    await smallRefund(),
    await largeRefund(),
    await escalation(),
    await mistakenDenial(),
    await brake(),
  ];

  const { stdout } = await service.desk(["audit", "--json"]);
  const rows = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const tell = ({ event, person, surface }) =>
    [event, person, surface].filter(Boolean).join(" ");
  const storyOf = (id) =>
    rows
      .filter((row) => row.id === id)
      .map(tell)
      .join("; ");
  expect(ids.map(storyOf)).toEqual([
    "held; refused oncall discord; voted cfo discord; approved cfo; used; succeeded",
    "held; voted lead slack; voted cfo slack; approved lead, cfo; used",
    "held; escalated; voted oncall discord; approved oncall; used",
    "held; denied lead slack; undone lead discord; refused lead slack; voted lead slack; approved lead; used",
    "held; voted lead slack; approved lead; voided_by_pause lead discord",
  ]);
  expect(rows.map(tell)).toEqual(
    expect.arrayContaining([
      "paused lead discord",
      "resumed lead slack",
      "policy_changed",
      "team_changed",
      "token_created",
    ]),
  );
  expect(
    rows.find((row) => row.id === ids[1] && row.person === "cfo"),
  ).toMatchObject({
    chat_id: slack.users.cfo,
    rule: expect.stringContaining("50000"),
    policy: rows.find(({ event }) => event === "policy_changed").policy,
    args: { amount: 90_000 },
  });
  expect([...slack.violations, ...discord.violations]).toEqual([]);
}, 180_000);
