import { Redis } from "ioredis";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { press, useBrowser } from "./browser.ts";

const web = useBrowser();

const report = (findings) =>
  web.agent.put("/v1/sources/audit/findings", { findings });
const titles = (page) => page.locator(".title").allInnerTexts();
const act = async (who, id, action) =>
  (await web.person(who)).post(`/v1/items/${id}/actions`, { action });

beforeEach(async () => {
  await report([]);
});

test("new work appears in each of many tabs, and in their titles", async () => {
  const first = await web.signIn("lead");
  // More than the connections that a browser allows to one host.
  const tabs = [];
  for (let n = 0; n < 7; n++) {
    tabs.push(await first.context().newPage());
    await tabs[n].goto("/");
  }
  await first.close();
  await report([{ title: "Minor" }, { title: "Fire", severity: "P0" }]);
  for (const tab of tabs) {
    await expect.poll(() => titles(tab)).toEqual(["Fire", "Minor"]);
    expect(await tab.title()).toMatch(/^\(2\) /);
  }
  expect(await tabs[0].locator("#now").innerText()).not.toContain("Minor");
});

test("rows stay under the pointer and say who answered, then take their order", async () => {
  const two = ["One", "Two"].map((title, n) => ({
    title,
    severity: `P${n + 1}`,
    for: ["lead", "cfo"],
  }));
  await report(two);
  const page = await web.signIn("lead");
  const row = page.locator(".row", { hasText: "Two" });
  await row.hover();
  const before = await row.boundingBox();
  await act(
    "cfo",
    await page.locator(".row").first().getAttribute("id"),
    "drop",
  );
  await report([...two, { title: "Fire", severity: "P0" }]);
  await page.getByText("Dropped by cfo").waitFor();
  await page.getByText("1 new: P0 · Fire").waitFor();
  expect(await row.boundingBox()).toEqual(before);
  await page.mouse.move(0, 0);
  await expect.poll(() => titles(page)).toEqual(["Fire", "Two"]);
});

test("a dialog keeps its text and its focus through an update", async () => {
  await report([{ title: "Leak" }]);
  const page = await web.signIn("lead");
  await page.getByRole("button", { name: "Resolve" }).click();
  await page.keyboard.type("Rot");
  await report([
    { title: "Leak", detail: "More" },
    { title: "Fire", severity: "P0" },
  ]);
  await expect.poll(() => page.title()).toMatch(/^\(2\)/);
  for (let n = 0; n < 3; n++) await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await page.keyboard.type("ated");
  expect(await page.getByRole("dialog").getByRole("textbox").inputValue()).toBe(
    "Rotated",
  );
});

test("a call shows another's decision, but keeps a typed reason", async () => {
  const hold = await web.hold({ connector: "stripe" });
  const page = await web.signIn("lead");
  const typing = await page.context().newPage();
  await Promise.all([page.goto(hold.url), typing.goto(hold.url)]);
  await typing.getByLabel("Reason").fill("Too much");
  await act("cfo", hold.id, "approve");
  await typing.getByText("1 of 2").waitFor();
  await act("cfo", hold.id, "deny");
  await page.locator("#card").getByText("Denied by").waitFor();
  await typing.locator("#stale").getByText("Denied by cfo").waitFor();
  expect(await typing.getByLabel("Reason").inputValue()).toBe("Too much");
});

test("a lost connection is shown and caught up, and no new round is slipped in", async () => {
  const hold = await web.hold({ connector: "stripe" });
  const page = await web.signIn("lead");
  await page.goto(`/?open=${hold.id}`);
  await page.context().setOffline(true);
  await page.getByText("Connection lost").waitFor();
  await act("cfo", hold.id, "deny");
  await act("cfo", hold.id, "undo");
  await report([{ title: "Missed" }]);
  await page.context().setOffline(false);
  await page.getByRole("link", { name: "Missed" }).waitFor();
  await page.getByText("Connection lost").waitFor({ state: "hidden" });
  await page.getByText("This has changed").waitFor();
  await press(page, "Approve");
  expect(await page.getByRole("alert").innerText()).toContain(
    "before this call was reopened",
  );
  await act("cfo", hold.id, "deny");
});

test("whoever asks is notified of new work", async () => {
  const page = await web.signIn("lead");
  await page.evaluate(() => {
    document.hasFocus = () => false;
    globalThis.told = [];
    globalThis.Notification = class {
      static permission = "granted";
      static requestPermission() {}
      constructor(_title, { body }) {
        globalThis.told.push(body);
      }
    };
  });
  await report([{ title: "Unasked" }]);
  await page.getByRole("link", { name: "Unasked" }).waitFor();
  await page.locator("#notify").click();
  await report([{ title: "Unasked" }, { title: "Asked" }]);
  await expect
    .poll(() => page.evaluate(() => globalThis.told))
    .toEqual(["Asked"]);
});

test("hidden tabs that cannot share a stream leave connections for the next page", async () => {
  const page = await web.signIn("lead");
  await page.context().addInitScript(() => {
    Object.defineProperty(navigator, "locks", { value: undefined });
    Object.defineProperty(document, "hidden", { value: true });
  });
  for (let opened = 0; opened < 7; opened += 1) {
    const tab = await page.context().newPage();
    const listening = tab.waitForResponse("**/live");
    await tab.goto("/grants");
    expect((await listening).status()).toBe(200);
  }
});

test("500 open pages all hear of a change, and add no Redis connection", async () => {
  const page = await web.signIn("lead");
  const cookies = await page.context().cookies();
  await page.close();
  const cookie = cookies
    .map(({ name, value }) => `${name}=${value}`)
    .join("; ");
  const redis = new Redis(web.service.redis);
  const leave = new AbortController();
  onTestFinished(() => {
    leave.abort();
    redis.disconnect();
  });
  const connections = async () =>
    (await redis.client("LIST")).trim().split("\n").length;
  const address = `${web.service.url}/live`;
  expect((await fetch(address)).status).toBe(401);

  const before = await connections();
  const streams = await Promise.all(
    Array.from({ length: 500 }, () =>
      fetch(address, { headers: { cookie }, signal: leave.signal }),
    ),
  );
  expect(await connections()).toBe(before);
  await report([{ title: "News" }]);
  for (const { body } of streams) {
    let heard = "";
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      heard += text;
      if (heard.includes("desk")) break;
    }
    expect(heard).toContain("desk");
  }
});
