import { expect, test } from "vitest";
import { webSession } from "../../support/web-session.ts";
import { violationsOf } from "./accessible.ts";
import { press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: db.drop, action: block }
  - match: stripe.refund
    action: always_run
    limit: { sum: amount, max: 1000, per: 24h, by: [customer] }
  - match: github.comment
    action: require_approval
    grant: { up_to: 8h }
`);

const GRANTING = { action: "approve", grant: "1h" };
const call = (connector, action, args = {}, agent = web.agent) =>
  agent.post("/v1/calls", {
    connector,
    action,
    args,
    risk: action === "list" ? "read" : "write",
  });
const asLead = async (path, body?) =>
  (await web.person("lead")).post(path, body);
const answer = ({ body }, how) =>
  asLead(`/v1/items/${body.execution_id}/actions`, how);
const session = async (name) =>
  webSession(web.service.url, await web.link(await web.person(name)));
const pausesEnded = async () => (await asLead("/v1/resume", {})).body.ended;
const banner = (page) => page.locator("#paused");

test("Activity shows calls as they come, as text, and moves none under the pointer", async () => {
  const page = await web.signIn("lead");
  await page.goto("/activity");
  await page.mouse.move(0, 0);
  expect(await textOf(page)).toContain("No calls in the last 24 hours");
  await call("crm", "list", { query: "<b>bold</b>" });
  await call("db", "drop");
  const held = await call("gmail", "send", { to: "x@example.org" });
  const entries = page.locator(".entry");
  await expect.poll(() => entries.count()).toBe(3);
  expect(await textOf(page)).toContain("<b>bold</b>");
  expect(await page.locator("#agents").innerText()).toMatch(/\s1\s+1\s+1\s/);
  await answer(held, { action: "deny" });
  await expect.poll(() => textOf(page)).toContain("denied · decided by lead");

  await entries.first().hover();
  await call("crm", "list");
  await page.locator("#held-still").waitFor();
  expect(await entries.count()).toBe(3);
  await page.mouse.move(0, 0);
  await expect.poll(() => entries.count()).toBe(4);

  await page.goto("/activity?verdict=block");
  expect(await entries.allInnerTexts()).toEqual([
    expect.stringContaining("db.drop"),
  ]);
});

test("with scripts off, Pause stops one agent, and any page resumes it", async () => {
  const other = await web.service.agent("billing");
  await call("gmail", "send", {}, other);
  const page = await web.signIn("lead", { javaScriptEnabled: false });
  await page.goto("/activity");
  await press(page, "Pause billing");
  expect(page.url()).toContain("/activity");
  expect((await call("crm", "list", {}, other)).body.status).toBe(
    "pending_approval",
  );
  expect((await call("crm", "list")).body.status).toBe("allowed");
  for (const path of ["/", "/nowhere", "/calls/c_0", "/insights?days=7"]) {
    await page.goto(path);
    expect(await banner(page).innerText()).toContain("calls from billing");
  }
  await press(banner(page), "Resume");
  expect(page.url()).toContain("/insights?days=7");
  expect(await pausesEnded()).toEqual([]);
});

test("a pause reaches an open page, where only a manager may resume", async () => {
  const page = await web.signIn("cfo");
  await asLead("/v1/pause", { for: "1h" });
  await expect
    .poll(() => banner(page).innerText())
    .toMatch(/Paused by lead: all calls need approval until \d+ \w+/);
  expect(await banner(page).getByRole("button").count()).toBe(0);
  await pausesEnded();
});

test("a double click makes one pause, and a misspelt name none", async () => {
  const visit = await session("lead");
  await visit("/activity");
  const misspelt = await visit("/pause", { agent: "biling", for: "2h" });
  expect(misspelt.status).toBe(400);
  expect(misspelt.text).toContain("Did you mean billing?");
  expect(misspelt.text).toContain('value="2h"');
  expect(misspelt.text).toContain('name="unseen"');
  const form = { agent: "Billing", for: "1h" };
  await Promise.all([visit("/pause", form), visit("/pause", form)]);
  expect((await visit("/")).text).toMatch(/It ends at <\/bdi><time/);
  expect(await pausesEnded()).toMatchObject([{ agent: "billing" }]);
});

test("Insights has plots, suggestions, limits, sources, and grants to revoke", async () => {
  for (let n = 0; n < 10; n++)
    await answer(await call("jira", "label", { label: "triaged", n }), {
      action: "approve",
    });
  await call("stripe", "refund", { amount: 400, customer: "acme" });
  await answer(await call("github", "comment", { text: "=1+1" }), GRANTING);
  await web.agent.put("/v1/sources/scanner/findings", {
    findings: [{ title: "Old key" }],
  });

  const page = await web.signIn("lead");
  await page.goto("/insights");
  const part = (id) => page.locator(id).innerText();
  for (const name of [/^Calls by day/, /^Share that/, /12 decisions/])
    expect(await page.getByRole("img", { name }).count()).toBe(1);
  expect(await part("#rules")).toMatch(/jira\.label.*Rubber stamp\s+10\s+10/s);
  expect(await part("#suggestions")).toContain("match: jira.label");
  expect(await part("#limits")).toMatch(/acme\s+400 of 1,000/);
  expect(await part("#sources")).toMatch(/scanner\s+\d+\w ago/);
  await press(page, "Revoke");
  expect(page.url()).toContain("/insights");
  expect(await part("#grants")).toContain("No grant is in force");

  await call("stripe", "refund", { amount: 100, customer: "acme" });
  await expect.poll(() => part("#limits")).toContain("500 of 1,000");
  expect(await part("#rules")).toContain("jira.label");
});

test("the audit is filtered, shows no raw time, and gives the command's CSV", async () => {
  const page = await web.signIn("lead");
  await page.goto("/insights/audit");
  expect(await textOf(page)).not.toMatch(/\d\dT\d\d/);
  await page.getByLabel("Tool").fill("GitHub");
  await press(page, "Filter");
  expect(await textOf(page)).toContain("github.comment");
  expect(await textOf(page)).not.toContain("jira");
  const link = page.getByRole("link", { name: "Download CSV" });
  const csv = await page.request.get(await link.getAttribute("href"));
  const command = await web.service.desk([
    "audit",
    "--csv",
    "--tool",
    "github",
  ]);
  expect(await csv.text()).toBe(command.stdout);
});

test("only a manager reads the record or pauses", async () => {
  const visit = await session("cfo");
  expect((await visit("/")).text).not.toMatch(/Activity|Insights/);
  const stranger = await webSession(web.service.url);
  for (const path of [
    "/activity",
    "/insights",
    "/insights?live=1",
    "/insights/audit",
    "/insights/audit.csv",
  ]) {
    expect([path, (await visit(path)).status]).toEqual([path, 403]);
    expect([path, (await stranger(path)).status]).toEqual([path, 401]);
  }
  expect((await visit("/pause", {})).status).toBe(403);
  expect(await pausesEnded()).toEqual([]);
});

test("a wrong address is a page for a person, and JSON for a program", async () => {
  const page = await web.open();
  for (const path of ["/nowhere", "/calls/c_1/more", "/calls/%zz"]) {
    expect((await page.goto(path)).status()).toBe(404);
    expect(await textOf(page)).toContain("no page at this address");
  }
  for (const path of ["/nowhere", "/v1/nowhere", "/v1/calls/c_1/x/"])
    expect((await web.agent.get(path)).body).toMatchObject({ status: 404 });
});

test.each(["?utm_source=chat", "/", "/?a=1"])(
  "a call's link that ends in %s opens after a double click on Sign in",
  async (ending) => {
    const hold = await web.hold();
    const page = await web.open();
    expect((await page.goto(hold.url + ending)).status()).toBe(401);
    await page.goto(await web.link(await web.person("lead")));
    const form = await page
      .locator("main form")
      .evaluate((one) => Object.fromEntries(new FormData(one)));
    await page.request.post("/login", { form, maxRedirects: 0 });
    await press(page, "Sign in");
    expect(page.url()).toBe(hold.url);
  },
);

test.each([
  [390, "light"],
  [390, "dark"],
  [1280, "light"],
  [1280, "dark"],
])(
  "at %i pixels, %s, the pages fit and are accessible",
  async (width, colorScheme) => {
    await asLead("/v1/pause", { agent: "billing", for: "1h" });
    await answer(
      await call("github", "comment", { width, colorScheme }),
      GRANTING,
    );
    const page = await web.signIn("lead", {
      viewport: { width, height: 800 },
      colorScheme,
    });
    for (const path of ["/activity", "/insights", "/insights/audit"]) {
      await page.goto(path);
      expect(await violationsOf(page)).toEqual([]);
      const pageWidth = () => document.documentElement.scrollWidth;
      expect(await page.evaluate(pageWidth)).toBe(width);
    }
    await pausesEnded();
  },
);
