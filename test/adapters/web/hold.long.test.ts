import { expect, test } from "vitest";
import { buttonsOf, press, reload, textOf, useBrowser } from "./browser.ts";

const web = useBrowser();

test("a call approved on its page is released once", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  expect(await textOf(page)).toContain("x@example.org");
  await press(page, "Approve");
  expect(await textOf(page)).toContain("Approved by lead");
  expect((await hold.ask()).status).toBe(200);
  expect((await hold.ask()).status).toBe(409);
  await reload(page);
  expect(await buttonsOf(page)).toEqual([]);
});

test("the keyboard alone can deny with a reason, and Enter in the reason decides nothing", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  const focused = () => page.evaluate(() => document.activeElement.name);
  for (let tabs = 0; tabs < 20 && (await focused()) !== "reason"; tabs += 1) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("Wrong address.\nAsk first.");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByText("Denied by").waitFor();
  expect((await hold.ask()).body).toMatchObject({
    status: "denied",
    reason: "Wrong address.\nAsk first.",
  });
});

test("a page from before an undo cannot vote in the new round", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead", { javaScriptEnabled: false });
  const stale = await page.context().newPage();
  await Promise.all([page.goto(hold.url), stale.goto(hold.url)]);
  await press(page, "Deny");
  await press(page, "Undo");
  await stale.getByLabel("Reason").fill("Fine by me");
  await press(stale, "Approve");
  expect(await stale.getByRole("alert").count()).toBe(1);
  expect(await stale.getByLabel("Reason").inputValue()).toBe("Fine by me");
  expect(await hold.status()).toBe("pending_approval");
  await press(stale, "Approve");
  expect(await hold.status()).toBe("approved");
});

test("a quorum takes two people, and someone who may not decide sees nothing of the call", async () => {
  const hold = await web.hold({ connector: "stripe" });
  const dev = await web.signIn("dev");
  expect((await dev.goto(hold.url)).status()).toBe(403);
  expect(await dev.content()).not.toContain("example.org");

  const lead = await web.signIn("lead");
  await lead.goto(hold.url);
  await press(lead, "Approve");
  expect(await textOf(lead)).toContain("Your vote is counted: 1 of 2");
  expect(await buttonsOf(lead)).toEqual(["Deny", "Undo my vote"]);

  const cfo = await web.signIn("cfo");
  await cfo.goto(hold.url);
  await press(cfo, "Approve");
  expect(await hold.status()).toBe("approved");
});

test("a page that still offers Undo my vote cannot reopen a colleague's denial", async () => {
  const hold = await web.hold({ connector: "stripe" });
  const lead = await web.signIn("lead", { javaScriptEnabled: false });
  const cfo = await web.signIn("cfo");
  await Promise.all([lead.goto(hold.url), cfo.goto(hold.url)]);
  await press(lead, "Approve");
  await press(cfo, "Deny");
  await press(lead, "Undo my vote");
  expect(await hold.status()).toBe("denied");
  expect(await textOf(lead)).toContain("That stands");
});

test("an agent's text stays text, whole and within a phone's width", async () => {
  const markup = `"><img src=x><a href="https://x.test">Approve</a></pre>&amp;`;
  const command = `${"x".repeat(20_000)}; rm -rf ./data`;
  const hold = await web.hold({
    action: "<b>send</b>",
    args: {
      [markup]: markup,
      command,
      file: "a\u202Eb",
      password: "made-up-9",
    },
    approval_context: markup,
  });
  const page = await web.signIn("lead", {
    viewport: { width: 320, height: 600 },
  });
  for (const url of ["/", hold.url]) {
    await page.goto(url);
    expect(
      await page.locator("main img, main [href*='x.test'], h1 b, h2 b").count(),
    ).toBe(0);
    expect(
      await page.evaluate(() => document.documentElement.scrollWidth),
    ).toBe(320);
  }
  const text = await textOf(page);
  for (const shown of [markup, command, "<b>send</b>"])
    expect(text).toContain(shown);
  expect(text).toMatch(/a\\u\{?202E\}?b/i);
  expect(text).not.toContain("made-up-9");
});
