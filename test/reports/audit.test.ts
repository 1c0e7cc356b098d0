import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { MAIL, POLICY, TEAM } from "../support/desk.ts";
import { printed } from "../support/redis.mjs";
import { startService } from "../support/service.mjs";

const policy = `${POLICY}policies:
  - { match: db.wipe, action: block }
  - { match: stripe.refund, action: require_approval }
  - { match: notes.add, action: require_approval }
`;
const REFUND = { connector: "stripe", action: "refund" };
const READ = { connector: "drive", action: "read", risk: "read" };
let service: Awaited<ReturnType<typeof startService>>;
let agent: ReturnType<typeof service.api>;
let lead: typeof agent;

async function decide(call, action, reason?) {
  const { body } = await agent.post("/v1/calls", call);
  await lead.post(`/v1/items/${body.execution_id}/actions`, { action, reason });
}

async function rows(args, options?) {
  const { stdout, stderr } = await service.desk([...args, "--json"], options);
  expect(stderr).toBe("");
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

beforeAll(async () => {
  service = await startService({ team: TEAM, policy });
  [agent, lead] = await Promise.all([service.agent(), service.person("lead")]);
  await agent.post("/v1/calls", {
    ...READ,
    args: { file: "a", api_key: "hunter2" },
  });
  await agent.post("/v1/calls", { connector: "db", action: "wipe" });
  await decide({ ...REFUND, args: { amount: 500 } }, "approve");
  await decide(
    { ...REFUND, account: "@SUM(A1)", args: { amount: 90_000 } },
    "deny",
    '=HYPERLINK("x")\n+1',
  );
  for (let n = 0; n < 10; n++)
    await decide({ connector: "notes", action: "add", args: { n } }, "approve");
  await vi.waitUntil(async () => (await rows(["log"])).length === 14, 30_000);
});
afterAll(() => service.close());

test("the log has every call in order, masked, the same from Redis and over HTTP", async () => {
  const log = await rows(["log"]);
  expect(log.slice(0, 4)).toMatchObject([
    {
      verdict: "allow",
      tool: "drive.read",
      args: { api_key: expect.stringMatching(/^\[masked/) },
    },
    { verdict: "block", place: "policy.yaml:3" },
    { verdict: "ask", status: "approved", decided_by: ["lead"] },
    { verdict: "ask", status: "denied" },
  ]);
  expect(await rows(["log"], { env: { DESK_TOKEN: lead.token } })).toEqual(log);
  expect(
    (await service.desk(["log"], { env: { DESK_TOKEN: agent.token } })).code,
  ).toBe(1);
});

test("the audit narrows by tool, person and period", async () => {
  expect(
    await rows([
      "audit",
      "--tool",
      "Stripe",
      "--person",
      "Lead",
      "--since",
      "1h",
    ]),
  ).toMatchObject([
    {
      event: "voted",
      surface: "api",
      rule: "stripe.refund",
      args: { amount: 500 },
      outcome: "approved",
    },
    { event: "approved", policy: expect.stringMatching(/^[0-9a-f]{64}$/) },
    { event: "denied" },
  ]);
  expect(await rows(["audit", "--until", "2020-01-01"])).toEqual([]);
  expect(await service.desk(["audit", "--since", "01/02/2027"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--since"),
  });
});

test("no CSV cell becomes a formula or breaks its row", async () => {
  const { stdout } = await service.desk([
    "audit",
    "--csv",
    "--tool",
    "*.refund",
  ]);
  expect(stdout.trim().split("\n")).toHaveLength(6);
  expect(stdout).toContain(`"'=HYPERLINK(""x"")\\n+1"`);
  expect(stdout).toContain(`"'@SUM(A1)"`);
});

test("the stats point out the rule that people only rubber-stamp", async () => {
  expect((await rows(["stats"]))[0].rules).toMatchObject([
    { rule: "notes.add", asks: 10, approval_rate: 1, rubber_stamp: true },
    { rule: "stripe.refund", asks: 2, approval_rate: 0.5, rubber_stamp: false },
  ]);
  expect((await service.desk(["stats"])).stdout).toContain(
    "Rubber stamp: notes.add (policy.yaml:5)",
  );
});

test("a replay lists loosened calls first, and cannot tell where a rule reads a mask", async () => {
  service.write(
    "next.yaml",
    `${POLICY}policies:
  - { match: drive.read, action: block, conditions: [{ arg: api_key, match: live_* }] }
  - { match: stripe.refund, action: block, conditions: [{ arg: amount, lt: 1000 }] }
  - { match: [stripe.refund, db.wipe], action: always_run }`,
  );
  expect(await rows(["policy", "replay", "next.yaml"])).toMatchObject([
    { change: "loosened", was: "block", now: "allow" },
    { change: "loosened", call: { args: { amount: 90_000 } } },
    { change: "tightened", call: { args: { amount: 500 } } },
    { change: "cannot tell", call: { tool: "drive.read" } },
  ]);
  const { stdout } = await service.desk(["policy", "replay", "next.yaml"]);
  expect(stdout).toContain("(a person denied it)");
  expect(stdout).toContain(
    "2 loosened, 1 tightened, 1 cannot tell, 10 unchanged",
  );
});

test("log --follow shows new calls once", async () => {
  const child = service.spawn(["log", "--follow"]);
  await printed(child, /n: 9/);
  const seen = printed(child, /^(.*)gmail\.send/s);
  await agent.post("/v1/calls", MAIL);
  expect((await seen)[1]).not.toContain("notes.add");
});
