import { expect, test } from "vitest";
import { press, reload, TEAM, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(undefined, `${TEAM}agents: { flood: { max_open: 2 } }`);
const PHONE = { viewport: { width: 320, height: 640 } };

/** Where each button lies from left to right, which no scrolling or added line changes. */
const columnsOf = (page) =>
  page.locator("article button").evaluateAll((all) =>
    all.map((one) => {
      const { left, right } = one.getBoundingClientRect();
      return { action: one.value, left, right };
    }),
  );

test("no press brings another button into its column, and a vote can be taken back", async () => {
  const hold = await web.hold({ connector: "stripe" });
  const page = await web.signIn("lead", PHONE);
  await page.goto(hold.url);
  const all = await columnsOf(page);
  for (const name of ["Approve", "Undo my vote", "Deny", "Undo"]) {
    await press(page, name);
    all.push(...(await columnsOf(page)));
  }
  expect(await textOf(page)).toContain("0 of 2");
  for (const a of all) {
    const rivals = all.filter((b) => b.left < a.right && a.left < b.right);
    expect(new Set(rivals.map(({ action }) => action)).size).toBe(1);
  }
});

test("text typed for Deny stays behind on Approve, and a second tap is no error", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead", { javaScriptEnabled: false });
  const twin = await page.context().newPage();
  await Promise.all([page.goto(hold.url), twin.goto(hold.url)]);
  await page.getByLabel("Reason").fill("Wrong customer");
  await press(page, "Approve");
  await press(twin, "Approve");
  expect(await twin.getByRole("alert").count()).toBe(0);
  expect(await textOf(twin)).toContain("Your earlier press counted");
  expect(JSON.stringify((await hold.ask()).body)).not.toContain("Wrong");
  expect(await textOf(page)).not.toContain("Wrong");
});

test("a press after the sign-in has ended says that nothing was recorded", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  await page.context().clearCookies({ name: "desk_session" });
  await press(page, "Approve");
  expect(await textOf(page)).toContain("nothing was recorded");
  expect(await hold.status()).toBe("pending_approval");
});

test("a batch's page approves the ticked calls, and none that joined since", async () => {
  const mail = (to) =>
    web.hold({
      action: "bulk",
      account: "shop",
      args: { to, subject: "Sale" },
    });
  const holds = [];
  for (const to of [
    "a@x.test",
    "b@x.test",
    "c@x.test",
    "d@odd.test",
    "e@x.test",
  ])
    holds.push(await mail(to));
  const page = await web.signIn("lead", PHONE);
  await expect
    .poll(() => reload(page).then(() => textOf(page)))
    .toContain("batch of 5 calls");
  await page.getByRole("link", { name: "gmail.bulk" }).click();
  expect(await page.getByLabel("Call 1").isChecked()).toBe(false);
  expect((await page.locator("#card").innerText()).split("Sale")).toHaveLength(
    2,
  );
  holds.push(await mail("f@x.test"));
  await page.getByText("This batch has changed").waitFor();
  expect(await page.getByLabel("Call 6").count()).toBe(0);
  await press(page, "Approve 4 ticked calls");
  expect(await textOf(page)).toContain("Approved 4 calls");
  const statuses = await Promise.all(holds.map((one) => one.status()));
  const [yes, waits] = ["approved", "pending_approval"];
  expect(statuses).toEqual([yes, yes, yes, waits, yes, waits]);
  await press(page.getByRole("status"), "Undo");
  for (const hold of holds) expect(await hold.status()).toBe(waits);
});

test("an agent at its limit can be denied everything, or paused, from its row", async () => {
  const agent = await web.service.agent("flood");
  const ask = (to) =>
    agent.post("/v1/calls", { connector: "sms", action: "send", args: { to } });
  const fill = async (numbers) => {
    const answers = [];
    for (const to of numbers) answers.push(await ask(to));
    expect(answers.at(-1).status).toBe(429);
    return answers[0].body.execution_id;
  };
  const first = await fill(["1", "2", "3"]);
  const page = await web.signIn("lead");
  const row = page.locator(".row", { hasText: "flood is at its limit" });
  await row.getByRole("button", { name: "Deny all" }).click();
  await row.getByLabel("Reason").fill("Too many");
  await press(row, "Deny them");
  expect(await textOf(page)).toContain("Denied 2 calls");
  const denied = await agent.get(`/v1/calls/${first}`);
  expect(JSON.stringify(denied.body)).toContain("Too many");

  await fill(["4", "5", "6"]);
  await reload(page);
  await press(row, "Pause");
  expect(await textOf(page)).toContain("Paused by lead");
});
