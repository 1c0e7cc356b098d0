// A grant through the built service: the API, the terminal, the hook, the client and the web page.
import { expect, test } from "vitest";
import { DeskClient } from "../../adapters/agent/index.ts";
import { scratch } from "../adapters/agent/bin.ts";
import { hook, toolEvent } from "../adapters/agent/claude-code/events.ts";
import { agentOf } from "../adapters/agent/real-desk.ts";
import { press, textOf, useBrowser } from "../adapters/web/browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: crm.*, action: require_approval, grant: { up_to: 8h, same: [to], calls: 100 } }
`);

const note = (to, text) => ({
  connector: "crm",
  action: "note",
  args: { to, text },
});
const ask = (...args) => web.agent.post("/v1/calls", note(...args));
const held = async (...args) => (await ask(...args)).body.execution_id;

test("over HTTP an item says what it offers, and a grant is made, used, listed and revoked", async () => {
  const lead = await web.person("lead");
  const id = await held("api", "one");
  const offer = {
    up_to: "8h",
    covers:
      "A grant of at most 8h allows up to 100 more calls to crm.note by support where to is api, with nobody else copied, and releases no other waiting call. Calls with other values there and other tools still ask.",
  };
  expect((await lead.get(`/v1/items/${id}`)).body.grant).toMatchObject(offer);
  expect((await lead.get("/v1/desk")).body.items).toMatchObject([
    { id, grant: offer },
  ]);
  const approve = (grant) =>
    lead.post(`/v1/items/${id}/actions`, { action: "approve", grant });
  expect((await approve("9h")).status).toBe(400);
  const { grant } = (await approve("8h")).body;

  const { status, body } = await ask("api", "two");
  expect([status, body]).toMatchObject([200, { status: "allowed", grant }]);
  const outcome = `/v1/calls/${body.execution_id}/outcome`;
  expect((await web.agent.post(outcome, { ok: false })).body.status).toBe(
    "failed",
  );
  expect((await web.agent.post(outcome, { ok: true })).status).toBe(409);
  expect((await web.agent.get("/v1/grants")).status).toBe(403);
  expect((await lead.get("/v1/grants")).body.grants).toMatchObject([
    { id: grant, by: "lead", used: 1, calls: 100 },
  ]);

  const { desk } = web.service;
  expect((await desk(["grants"])).stdout).toContain("uses: 1 of 100");
  expect((await desk(["grants", "revoke", grant])).stdout).toMatch(/^Revoked/);
  expect((await desk(["grants", "--json"])).stdout).toBe('{"grants":[]}\n');
  expect((await ask("api", "three")).status).toBe(202);
});

test("the hook and the client take a covered call as approved, and report how it went", async () => {
  const agent = await agentOf(web.service, "coder");
  const env = { ...agent.env, HOME: scratch() };
  const event = (text) => toolEvent("mcp__crm__note", { to: "hook", text });
  const first = hook(event("one"), env);
  const id = await agent.held();
  const { stdout } = await web.service.desk(["approve", id, "--grant", "1h"]);
  expect(stdout).toContain("desk grants revoke g_");
  await first;

  const covered = event("two");
  expect(await hook(covered, env)).toMatchObject({
    decision: "allow",
    reason: expect.stringContaining("Approved by lead, with grant g_"),
  });
  await hook({ ...covered, hook_event_name: "PostToolUse" }, env);

  const approvals = [];
  const send = new DeskClient(agent).guard(
    {
      connector: "crm",
      action: "note",
      workspace: (await agent.read(id)).workspace,
      onApproved: ({ decided_by }) => approvals.push(decided_by),
      wait: 0,
    },
    () => "sent",
  );
  expect(await send({ to: "hook" })).toBe("sent");
  expect(approvals).toEqual(["lead"]);
  const audit = await web.service.desk(["audit", "--agent", "coder", "--json"]);
  expect(audit.stdout.match(/"grant_used".*"succeeded"/g)).toHaveLength(2);
});

test("on the web a grant is read, made and revoked", async () => {
  const page = await web.signIn("lead");
  await held("<b>web</b>", "waits");
  await page.goto(`/calls/${await held("<b>web</b>", "one")}`);
  await page.getByRole("button", { name: "Allow more like this" }).click();
  expect(await page.getByRole("dialog").innerText()).toMatch(
    /to is <b>web<\/b>.*releases 1 other waiting call/,
  );
  await press(page, "For 1h");
  expect(await textOf(page)).toContain("They allowed more like it");
  expect((await ask("<b>web</b>", "waits")).body.status).toBe("approved");

  await page.goto("/grants");
  const row = page.getByRole("listitem").filter({ hasText: "<b>web</b>" });
  await press(row, "Revoke");
  expect((await ask("<b>web</b>", "two")).status).toBe(202);
});

test("Always adds its rule from the terminal and the web, and is on the desk as a loosening", async () => {
  const { desk } = web.service;
  const id = await held("terminal", "one");
  const refused = await desk(["approve", id, "--always"]);
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toMatch(/where: \{ to: terminal \}.*--yes/s);
  expect((await ask("terminal", "one")).status).toBe(202);
  const added = await desk(["approve", id, "--always", "--yes"]);
  expect(added.stdout).toContain("The rule is in policy.yaml");
  expect((await ask("terminal", "two")).body.status).toBe("allowed");
  await expect
    .poll(async () => (await desk(["list"])).stdout)
    .toContain("The policy was loosened: always crm.note (to terminal)");

  const page = await web.signIn("lead");
  await page.goto(`/calls/${await held("<i>web</i>", "one")}`);
  await page.getByRole("button", { name: "Always" }).click();
  expect(await page.getByRole("dialog").innerText()).toContain("<i>web</i>");
  await press(page, "Add the rule");
  expect((await ask("<i>web</i>", "two")).body.status).toBe("allowed");
  expect((await ask("other", "two")).status).toBe(202);
});
