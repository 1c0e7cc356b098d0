import { beforeAll, expect, test } from "vitest";
import { navigate, press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: stripe.refund, action: always_run, conditions: [{ arg: amount, lt: 5000 }], limit: { sum: amount, max: 10000, per: 24h } }
  - { match: stripe.refund, action: require_approval, editable: [amount] }
display:
  - { match: stripe.*, headline: "Refund {amount} to {customer}", values: { amount: { as: cents, currency: USD } } }
`);

const refund = (amount, charge, more?) =>
  web.hold({
    connector: "stripe",
    action: "refund",
    accepts_edits: true,
    args: { amount, customer: "José", a: 1, b: 2, charge, ...more },
    account: "1400000000000000001",
    approval_context: "=It arrived broken",
  });
let held;

beforeAll(async () => {
  held = await refund(84_000, "ch_1042");
  const lead = await web.person("lead");
  await lead.post(`/v1/items/${held.id}/actions`, {
    action: "approve",
    args: { amount: 9000 },
  });
  await held.ask();
  await refund(4500, "ch_small", { note: "x".repeat(40_000) });
  await Promise.all(Array.from({ length: 120 }, () => web.hold()));
});

test("a search by charge finds who approved, with money as money, and leads to the card", async () => {
  const page = await web.signIn("lead");
  await page.goto("/insights/audit");
  await page.getByLabel("Search").fill("CH_1042 jose");
  await press(page, "Filter");
  const text = await textOf(page);
  expect(text).toContain("5 events");
  expect(text).toContain('lead · Refund $90.00 to "José"');
  expect(text).toContain(
    "amount: $840.00, customer: José, a: 1, b: 2, charge: ch_1042",
  );
  expect(text).toContain("amount from $840.00 to $90.00");
  expect(text).toContain("=It arrived broken");
  await navigate(page, () =>
    page.getByRole("link", { name: held.id }).first().click(),
  );
  expect(await textOf(page)).toContain("Approved by lead");

  await page.goto("/insights/audit?q=ch_small");
  await navigate(page, () => page.locator(".entry a").click());
  expect(await textOf(page)).toMatch(
    /Allowed.*Refund \$45\.00.*Nobody was shown this call/s,
  );
});

test("the desk's search and the terminal find the past call, for those who could see it", async () => {
  const page = await web.signIn("lead");
  await page.goto("/?q=ch_1042");
  expect(await page.locator("#past").innerText()).toMatch(
    /Refund \$90\.00.*Approved by lead/s,
  );
  const { stdout } = await web.service.desk(["list", "--all", "ch_1042"]);
  expect(stdout).toMatch(/Refund \$90\.00.*Approved by lead/s);
  const found = async (name) =>
    (await (await web.person(name)).get("/v1/desk?all=true&q=ch_1042")).body
      .items;
  expect(await found("lead")).toMatchObject([
    { id: held.id, status: "used", decided_by: "lead" },
  ]);
  expect(await found("dev")).toEqual([]);
});

test("pages show each event once, even while new ones come, and days bound them", async () => {
  const page = await web.signIn("lead");
  const ids = () => page.locator(".entry a").allInnerTexts();
  await page.goto("/insights/audit?tool=gmail");
  const first = await ids();
  await web.hold();
  await navigate(page, () => page.getByRole("link", { name: "Next" }).click());
  expect([first.length, new Set([...first, ...(await ids())]).size]).toEqual([
    100, 120,
  ]);

  await page.getByLabel("From").fill("2020-01-01");
  await page.getByLabel("To", { exact: true }).fill("2020-01-31");
  await press(page, "Filter");
  expect(await textOf(page)).toContain("0 events");
  expect((await page.goto("/insights/audit?since=tuesday")).status()).toBe(400);
  expect(await textOf(page)).toContain("since must be a day");
});

test("the CSV is one that Excel reads rightly, with the headline and the explanation", async () => {
  const { stdout } = await web.service.desk(["audit", "--csv", "ch_"]);
  expect(stdout).toMatch(/^\uFEFF"at",.*"headline","explanation"/);
  expect(stdout).toContain(
    `"Refund $840.00 to ""José""","'=It arrived broken"`,
  );
  expect(stdout).toContain(`"'1400000000000000001"`);
  expect(stdout).toContain("cut to fit a cell");
  expect(stdout).not.toContain("x".repeat(32_767));
});

test("Activity and Limits show money as money", async () => {
  const page = await web.signIn("lead");
  await page.goto("/activity?verdict=allow");
  expect(await textOf(page)).toContain("amount: $45.00");
  await page.goto("/insights");
  expect(await page.locator("#limits").innerText()).toMatch(
    /\$100\.00 in amount.*\$45\.00 of \$100\.00/s,
  );
  expect((await web.service.desk(["limits"])).stdout).toContain(
    "$45.00 of $100.00",
  );
});
