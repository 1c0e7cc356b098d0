import { beforeEach, expect, test } from "vitest";
import { violationsOf } from "./accessible.ts";
import {
  navigate,
  press,
  reload,
  settled,
  textOf,
  useBrowser,
} from "./browser.ts";

const web = useBrowser();
const SOURCE = "/v1/sources/audit/findings";

const report = (findings) => web.agent.put(SOURCE, { findings });
const titles = (page) => page.locator(".title").allInnerTexts();
const opened = (page, text) =>
  page.locator("#card h1", { hasText: text }).waitFor();
const statuses = async () =>
  Object.fromEntries(
    (await web.agent.get(SOURCE)).body.findings.map((one) => [
      one.title,
      one.status,
    ]),
  );

const stroke = (page, key) => navigate(page, () => page.keyboard.press(key));

let isFirst = true;
beforeEach(async () => {
  if (!isFirst) await report([]);
  isFirst = false;
});

test("a first visit names the next step", async () => {
  expect(await textOf(await web.signIn("lead"))).toContain("desk demo");
});

test("the keyboard works through the desk, and undoes", async () => {
  await report([{ title: "Fire", severity: "P0" }, { title: "Minor" }]);
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.mouse.move(0, 0);
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard" }).waitFor();
  await page.keyboard.press("Escape");

  await page.keyboard.press("j");
  await opened(page, "Fire");
  await page.keyboard.press("e");
  await page.keyboard.type("Put out");
  await stroke(page, "Control+Enter");
  await opened(page, "gmail.send");
  await page.keyboard.press("a");
  expect(await hold.status()).toBe("pending_approval");
  await stroke(page, "Enter");
  await opened(page, "Minor");
  expect(await hold.status()).toBe("approved");

  await stroke(page, "u");
  await opened(page, "gmail.send");
  await page.keyboard.press("d");
  await page.keyboard.type("Wrong address");
  await stroke(page, "Control+Enter");
  expect((await hold.ask()).body).toMatchObject({
    status: "denied",
    reason: "Wrong address",
  });
  await stroke(page, "#");
  expect(await statuses()).toEqual({ Fire: "resolved", Minor: "dropped" });
  expect(await textOf(page)).toContain("Nothing needs you");
});

test("a double click on Approve leaves the next call alone", async () => {
  const holds = [
    await web.hold({ action: "one" }),
    await web.hold({ action: "two" }),
  ];
  const page = await web.signIn("lead");
  await page.getByRole("link", { name: "gmail.one" }).click();
  await press(page, "Approve");
  // Frozen, so that a slow machine does not outlast it.
  await page.evaluate(() => {
    const guard = document.querySelector(".settling");
    guard.replaceWith(guard.cloneNode());
    for (const one of document.getAnimations()) one.pause();
  });
  await opened(page, "gmail.two");
  const { x, y } = await page
    .getByRole("button", { name: "Approve" })
    .boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await reload(page);
  expect(await holds[1].status()).toBe("pending_approval");
  await press(page, "Deny");
});

test.for([true, false])(
  "several findings are answered at once, and Undo brings back what was (scripts: %s)",
  async (javaScriptEnabled) => {
    const names = ["A", "B", "C"].map((one) => `${one} ${javaScriptEnabled}`);
    const [a, b, c] = names;
    await report(names.map((title) => ({ title })));
    const page = await web.signIn("lead", { javaScriptEnabled });
    await press(page.locator(".row", { hasText: a }), "Acknowledge");
    await settled(page);
    for (const name of [a, b]) await page.getByLabel(`Select ${name}`).check();
    const defer = async (until) => {
      await page
        .locator("#selected")
        .getByRole("button", { name: "Defer" })
        .click();
      await page.getByRole("dialog").getByLabel("Until").fill(until);
      await press(page.getByRole("dialog"), "Defer");
      await settled(page);
    };
    await defer("whenever");
    expect(await page.getByRole("alert").innerText()).toContain("“Until”");
    await defer("3d");
    expect(await page.getByRole("status").innerText()).toContain("2 findings");
    expect(await titles(page)).toEqual([c]);
    await press(page, "Undo");
    expect(await statuses()).toEqual({
      [a]: "acknowledged",
      [b]: "open",
      [c]: "open",
    });
  },
);

test("a search is in the address, and the place outlasts an answer", async () => {
  const keys = Array.from({ length: 24 }, (_, n) => ({
    title: `Old key ${n}`,
    severity: "P1",
  }));
  await report([
    ...keys,
    { title: "Old key, minor" },
    { title: "Typo", severity: "P1" },
  ]);
  const page = await web.signIn("lead");
  await page.keyboard.press("/");
  await page.keyboard.type("KEY");
  await page.getByLabel("Severity").selectOption("P1");
  await expect.poll(() => titles(page)).toHaveLength(24);
  const row = page.locator(".row").nth(18);
  await row.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await press(row, "Acknowledge");
  expect([top > 0, await page.evaluate(() => scrollY)]).toEqual([true, top]);
  expect(new URL(page.url()).search).toBe("?q=KEY&severity=P1");

  await page.goto("/?severity=spicy");
  expect(await page.getByRole("alert").innerText()).toContain("P0, P1");
  const lead = await web.person("lead");
  expect((await lead.get("/v1/desk?q=typo&source=audit")).body.total).toBe(1);
  expect((await lead.get("/v1/desk?severity=spicy")).status).toBe(400);
});

test("the API marks what cannot wait, and the terminal lists it first", async () => {
  await report([
    { title: "Production leak", severity: "P1", kind: "irreversible" },
    { title: "Disk full", severity: "P0" },
  ]);
  const { items } = (await (await web.person("lead")).get("/v1/desk")).body;
  expect(items.map(({ now }) => now)).toEqual([undefined, true]);
  expect((await web.service.desk([])).stdout).toMatch(
    /^Now:.*Disk full.*Then:.*leak/s,
  );
  const found = await web.service.desk(["list", "leak", "--source", "audit"]);
  expect(found.stdout).toContain("Production leak");
  expect(found.stdout).not.toContain("Disk full");
});

test.for([
  [390, "light"],
  [390, "dark"],
  [1280, "light"],
  [1280, "dark"],
])(
  "at %i pixels, %s, the desk is accessible and fits",
  { timeout: 120_000 },
  async ([width, colorScheme]) => {
    await report([
      { title: "Outage", severity: "P0", detail: "Down" },
      { title: "Which logo?", options: ["round", "square"], severity: "P1" },
      { title: "Nit" },
    ]);
    const hold = await web.hold({ action: `${colorScheme}${width}` });
    const page = await web.signIn("lead", {
      viewport: { width, height: 500 },
      colorScheme,
    });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (line) => line.type() === "error" && faults.push(line.text()),
    );
    const check = async () => {
      faults.push(...(await violationsOf(page)));
      expect(
        await page.evaluate(() => document.documentElement.scrollWidth),
      ).toBe(width);
    };
    await page.getByLabel("Select Nit").check();
    await check();
    await page.getByRole("link", { name: "Outage" }).click();
    await opened(page, "Outage");
    await page
      .locator("#item")
      .getByRole("button", { name: "Resolve" })
      .click();
    await check();
    await page.goto(`/?open=${hold.id}`);
    expect(await page.locator("#list").isVisible()).toBe(width > 1000);
    await check();
    await press(page, "Deny");
    await check();
    expect(faults).toEqual([]);
  },
);
