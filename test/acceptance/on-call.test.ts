import { expect, test } from "vitest";
import { folderFor } from "../cli/init/folder.ts";
import { startSlack } from "../fakes/index.mjs";
import { webSession } from "../support/web-session.ts";

const TEAM = `
people:
  lead: { slack: U0LEAD }
  dev: { slack: U0DEV }
managers: [lead]
groups:
  oncall: { slack: S0ROTA }
channels:
  default: { slack: C0APPROVALS }
`;
const POLICY = `
policy: { default_mode: risk }
policies:
  - { match: ops.restart, action: require_approval, approvers: [oncall] }
`;
const restart = (host) => ({
  connector: "ops",
  action: "restart",
  args: { host },
});

test("the rota approves, and an API process of its own checks that at collection", async () => {
  const chat = await startSlack();
  const { stranger, dev } = chat.users;
  chat.setMembers(chat.groups.rota, [stranger, dev]);
  const service = await folderFor(chat, {
    team: TEAM,
    policy: POLICY,
    env: chat.env,
  });
  await service.start(["--only", "api"]);
  await service.start(["--only", "worker,chat"]);
  await chat.ready();
  const agent = await service.agent();

  await agent.post("/v1/calls", restart("web-1"));
  await chat.click(await chat.message("web-1"), "Approve", stranger);
  await chat.message("Approved by");
  chat.fail("members", "rate_limit");
  expect((await agent.post("/v1/calls", restart("web-1"))).status).toBe(503);
  expect((await agent.post("/v1/calls", restart("web-1"))).body.status).toBe(
    "approved",
  );
  const { stdout } = await service.desk(["audit"]);
  expect(stdout).toContain(`by ${stranger} (slack)`);
  expect(stdout).toContain("as a member of oncall");

  const { execution_id } = (await agent.post("/v1/calls", restart("web-2")))
    .body;
  const link = await (await chat.command(dev, "login")).shown("Sign in");
  const visit = await webSession(service.url, link.links[0]);
  expect((await visit(`/calls/${execution_id}`)).text).toContain(
    'value="approve"',
  );
  expect(chat.violations).toEqual([]);
});

test("a call for an empty rota reaches the manager's desk with no wait for the minute's tick", async () => {
  const chat = await startSlack();
  chat.setMembers(chat.groups.rota, []);
  const options = { team: TEAM, policy: POLICY, env: chat.env };
  const service = await folderFor(chat, options);
  await service.start();
  const agent = await service.agent();
  const { body } = await agent.post("/v1/calls", restart("web-1"));
  const lead = await service.person("lead");
  await expect
    .poll(async () => (await lead.get("/v1/desk")).body.items)
    .toMatchObject([
      {
        title: expect.stringContaining("The group oncall is empty"),
        url: body.approval_url,
      },
    ]);
});

test.each([
  [TEAM, true],
  [TEAM.replace("{ slack: S0ROTA }", "[dev]"), false],
])(
  "a new Slack app asks to read groups only if one is used (%#)",
  async (team, asks) => {
    const folder = await folderFor(undefined, { team });
    await folder.desk(["init", "--slack"]);
    expect(folder.read("slack-manifest.json").includes("usergroups:read")).toBe(
      asks,
    );
  },
);
