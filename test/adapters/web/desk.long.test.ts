import { beforeEach, expect, test } from "vitest";
import { buttonsOf, press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser();
const SOURCE = "/v1/sources/audit/findings";

const NO_SCRIPT = { javaScriptEnabled: false };

const report = (findings) => web.agent.put(SOURCE, { findings });
const titles = (page) => page.locator(".title").allInnerTexts();
const row = (page, title) =>
  page.getByRole("listitem").filter({ hasText: title });

async function answer(page, within, label, fields = {}) {
  await within.getByRole("button", { name: label }).click();
  const dialog = page.getByRole("dialog");
  for (const [name, value] of Object.entries(fields)) {
    await dialog.getByRole("textbox", { name }).fill(value);
  }
  await press(dialog, label);
}

beforeEach(async () => {
  await report([]);
});

test("an empty desk says so in a line", async () => {
  expect(await textOf(await web.signIn("dev"))).toContain("Nothing needs you");
});

test("with scripts off the desk is ranked, and a held call's row only opens its card", async () => {
  await report([{ title: "Minor" }, { title: "Urgent", severity: "P0" }]);
  const hold = await web.hold();
  const page = await web.signIn("lead", NO_SCRIPT);
  expect(await titles(page)).toEqual([
    "Urgent",
    expect.stringContaining("gmail.send"),
    "Minor",
  ]);
  expect(await buttonsOf(page)).not.toContain("Approve");
  await row(page, "gmail.send").getByRole("link").click();
  await page.waitForURL(`**/calls/${hold.id}`);
  await press(page, "Deny");
});

test("findings are resolved, dropped, deferred and acknowledged, and a mistake is taken back", async () => {
  await report(
    ["One", "Two", "Three", "Four"].map((word) => ({ title: `Item ${word}` })),
  );
  const page = await web.signIn("lead");
  await answer(page, row(page, "Item One"), "Resolve", { Note: "Rotated" });
  await answer(page, row(page, "Item Two"), "Defer", { Until: "01/02/2099" });
  expect(await page.getByRole("alert").innerText()).toContain("ambiguous");
  const until = page.locator("#item").getByLabel("Until");
  expect(await until.inputValue()).toBe("01/02/2099");
  await until.fill("2099-02-01");
  await press(page.locator("#item"), "Defer");
  await page.getByRole("link", { name: "← Your desk" }).click();
  expect(await page.getByRole("status").innerText()).toContain("1 Feb 2099");
  await press(row(page, "Item Three"), "Acknowledge");
  await press(row(page, "Item Four"), "Drop");
  expect(await titles(page)).toEqual(["Item Three"]);

  await press(page.getByRole("status"), "Undo");
  expect(await titles(page)).toHaveLength(2);
  expect(await row(page, "Item Four").innerText()).not.toContain(
    "acknowledged",
  );
  await page.getByRole("link", { name: "All" }).click();
  await page.waitForURL(/all/);
  expect(await row(page, "Item One").innerText()).toMatch(
    /Resolved by lead.*Rotated/,
  );
  expect(await titles(page)).toHaveLength(4);
});

test("a long note keeps its words and its lines", async () => {
  await report([{ title: "Leaked key" }]);
  const page = await web.signIn("lead");
  const Note = `Rotated.\nUse token=staging ${"now ".repeat(900)}please`;
  await answer(page, row(page, "Leaked key"), "Resolve", { Note });
  await page.getByRole("link", { name: "All" }).click();
  await page.waitForURL(/all/);
  await page.getByRole("link", { name: "Leaked key" }).click();
  expect(await page.locator("#card").innerText()).toContain(Note);
});

test("an answer from a stale page does not replace a colleague's", async () => {
  await report([{ title: "Shared", for: ["lead", "cfo"] }]);
  const [stale, other] = [
    await web.signIn("lead", NO_SCRIPT),
    await web.signIn("cfo"),
  ];
  await answer(other, row(other, "Shared"), "Resolve", { Note: "Rotated" });
  await press(row(stale, "Shared"), "Drop");
  expect(await stale.getByRole("alert").innerText()).toContain(
    'cfo resolved it, with the note "Rotated"',
  );
  await stale.getByRole("link", { name: "All" }).click();
  await stale.waitForURL(/all/);
  expect(await row(stale, "Shared").innerText()).toMatch(/Resolved.*Rotated/);
});

test("a press outside a dialog closes it, and does not reach the button behind", async () => {
  await report([{ title: "Keep me" }]);
  const page = await web.signIn("lead", {
    viewport: { width: 1200, height: 700 },
  });
  const { x, y } = await page
    .getByRole("button", { name: "Resolve" })
    .boundingBox();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.mouse.click(x + 2, y + 9);
  await expect.poll(() => page.getByRole("dialog").count()).toBe(0);
});

test("a long desk has pages, and emptying the last goes back one", async () => {
  await report(
    Array.from({ length: 26 }, (_, index) => ({ title: `Row ${index}` })),
  );
  const page = await web.signIn("lead");
  await page.getByRole("link", { name: "Next" }).click();
  await page.waitForURL(/page=2/);
  await press(page, "Drop");
  expect(await titles(page)).toHaveLength(25);
});

test("a manager pauses and resumes, and nobody else is offered it", async () => {
  const read = { connector: "crm", action: "list", risk: "read" };
  const status = async () =>
    (await web.agent.post("/v1/calls", read)).body.status;
  expect(await buttonsOf(await web.signIn("cfo"))).not.toContain("Pause");

  const page = await web.signIn("lead");
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByLabel("Connector").fill("crm");
  await page.getByLabel("Block").check();
  await press(page.getByRole("dialog"), "Pause");
  expect(await status()).toBe("blocked");
  await press(row(page, "Paused by lead"), "Resume");
  expect(await status()).toBe("allowed");
});
