import { expect, test } from "vitest";
import { webSession } from "../../support/web-session.ts";
import { navigate, press, TEAM, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: github.comment, action: require_approval, grant: { up_to: 1h } }
  - { match: stripe.payout, action: require_approval, approvers: [lead, cfo], quorum: 2, editable: [amount] }
`);

const PHONE = { viewport: { width: 390, height: 800 } };
const asLead = async (path, body?) =>
  (await web.person("lead")).post(path, body);
const report = (source, findings) =>
  web.agent.put(`/v1/sources/${source}/findings`, { findings });
const dock = (page) => page.locator(".dock").innerText();
const idOf = async (q) =>
  (await (await web.person("lead")).get(`/v1/desk?q=${q}`)).body.items[0].id;

test("after a long call is approved on a phone, its outcome is in view", async () => {
  const hold = await web.hold({ args: { content: "line\n".repeat(600) } });
  const page = await web.signIn("lead", PHONE);
  await page.goto(hold.url);
  await press(page, "Approve");
  const { y } = await page.getByText("Approved by").boundingBox();
  expect(y > 0 && y < 800).toBe(true);
});

test("a batch marks a lone domain, gives deadlines, denies the ticked calls and says what still waits", async () => {
  const mail = (to) =>
    web.hold({ account: "shop", action: "blast", args: { to } });
  for (let n = 0; n < 12; n++)
    await mail(`c${n}@${["gmail", "yahoo", "aol"][n % 3]}.com`);
  const odd = await mail("c1@gmall.com");
  const page = await web.signIn("lead");
  const lead = await web.person("lead");
  await expect
    .poll(async () => (await lead.get(`/v1/items/${odd.id}`)).body.batch)
    .toBeDefined();
  await page.goto(odd.url);
  await navigate(page, () =>
    page.getByRole("link", { name: "Its batch" }).click(),
  );
  expect(await page.locator(".odd").allInnerTexts()).toEqual([
    expect.stringMatching(/expires in.*gmall/s),
  ]);
  await page.getByRole("button", { name: "Deny ticked" }).click();
  await page.locator(":popover-open textarea").fill("Too early");
  await press(page, "Deny the ticked calls");
  expect(await textOf(page)).toMatch(
    /Denied 12 calls.\s+1 call of this batch still waits/,
  );
  expect(await odd.status()).toBe("pending_approval");
});

test("a grant, its undo and a revocation are each confirmed, and the undo reopens what the grant released", async () => {
  const comment = (text) =>
    web.hold({
      connector: "github",
      action: "comment",
      account: "bot",
      args: { text },
    });
  const [first, second] = [await comment("one"), await comment("two")];
  const page = await web.signIn("lead");
  const grant = async ({ id }) => {
    await page.goto(`/?open=${id}`);
    await page.getByRole("button", { name: /more like/ }).click();
    await navigate(page, () =>
      page.locator("button[name=span]").last().click(),
    );
  };
  await grant(first);
  expect(await dock(page)).toMatch(/more like it/i);
  expect(await second.status()).toBe("approved");
  await press(page.locator(".dock"), "Undo");
  expect(await dock(page)).toContain("Undone.");
  expect(await second.status()).toBe("pending_approval");
  await grant(first);
  await page.goto("/grants");
  await press(page, "Revoke");
  expect(await dock(page)).toContain("Revoked.");
});

test("Edit is not offered where every edit would need a quorum", async () => {
  const { url } = await web.hold({
    connector: "stripe",
    action: "payout",
    args: { amount: 5 },
    accepts_edits: true,
  });
  const page = await web.signIn("lead");
  await page.goto(url);
  expect(await textOf(page)).toContain("Approve");
  expect(await textOf(page)).not.toMatch(/edit/i);
});

test("after a sign-in in another tab, the first shows the new name, and its old form is refused", async () => {
  const hold = await web.hold();
  const page = await web.signIn("cfo");
  const other = await page.context().newPage();
  await other.goto(await web.link(await web.person("lead")));
  await press(other, "Sign in");
  await page.locator(".account", { hasText: "lead" }).waitFor();

  const visit = await webSession(
    web.service.url,
    await web.link(await web.person("lead")),
  );
  await visit("/");
  const pressed = await visit(`/calls/${hold.id}`, {
    action: "approve",
    round: 1,
    viewer: "cfo",
  });
  expect([pressed.status, await hold.status()]).toEqual([
    409,
    "pending_approval",
  ]);
});

test("an open finding says that it was withdrawn, and a dialog outlasts a colleague's answer", async () => {
  await report("scan", [{ title: "Leaving" }, { title: "Answered" }]);
  const page = await web.signIn("lead");
  await page.goto(`/?source=scan&open=${await idOf("leaving")}`);
  await page.getByLabel("Select Answered").check();
  await page
    .locator("#selected")
    .getByRole("button", { name: "Resolve" })
    .first()
    .click();
  await page.locator(":popover-open textarea").fill("Half a note");
  await asLead(`/v1/items/${await idOf("answered")}/actions`, {
    action: "drop",
  });
  await report("scan", [{ title: "Answered" }]);
  await expect
    .poll(() => page.locator("#card").innerText())
    .toContain("Withdrawn");
  await expect
    .poll(() => page.locator("#list .select :checked").count())
    .toBe(0);
  expect(await page.locator(":popover-open textarea").isVisible()).toBe(true);
});

test("a press while the connection is lost keeps the page, and works once it is back", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  await page.locator("#reason").fill("Wrong customer");
  await page.context().setOffline(true);
  await page.locator("#lost").waitFor();
  await page.getByRole("button", { name: "Deny" }).click();
  await page.getByRole("link", { name: "Grants" }).click();
  await page.locator("#not-sent").waitFor();
  expect(await page.locator("#reason").inputValue()).toBe("Wrong customer");
  await page.context().setOffline(false);
  await press(page, "Deny");
  expect(await hold.status()).toBe("denied");
});

test("All keeps what was just typed, Esc adds no history, and Select all says that it is one page", async () => {
  await report(
    "many",
    Array.from({ length: 30 }, (_, n) => ({ title: `Café ${n}` })),
  );
  const page = await web.signIn("lead");
  const entries = () => page.evaluate(() => history.length);
  const before = await entries();
  await page.keyboard.press("Escape");
  expect(await entries()).toBe(before);
  await navigate(page, () =>
    page.evaluate(() => {
      Object.assign(document.forms.filters.q, { value: "cafe" });
      Object.assign(document.forms.filters.source, { value: "man" });
      document.querySelector("#views a:last-child").click();
    }),
  );
  expect(await page.locator("#total").innerText()).toBe("30");
  await page.locator(".select input").first().check();
  await page.getByRole("button", { name: "Select all" }).click();
  expect(await dock(page)).toContain("25 selected: all on this page");
});

test("a sign-in returns to a finding's or an edit's address", async () => {
  await report("back", [{ title: "Return" }]);
  for (const path of [`/?open=${await idOf("return")}`, "/calls/c_1/edit"]) {
    const page = await web.open();
    await page.goto(path);
    await page.goto(await web.link(await web.person("lead")));
    await press(page, "Sign in");
    expect(page.url()).toContain(path);
  }
});

test("four pauses take one line of a phone, and each can still be resumed", async () => {
  for (const agent of ["a1", "b2", "c3", "d4"])
    await asLead("/v1/pause", { agent, unseen: true });
  const page = await web.signIn("lead", PHONE);
  const banner = page.locator("#paused");
  expect((await banner.boundingBox()).height).toBeLessThan(80);
  await banner.getByText("4 pauses are in force").click();
  await press(banner.locator(".notice", { hasText: "c3" }), "Resume");
  expect((await asLead("/v1/resume", {})).body.ended).toHaveLength(3);
  await page.goto("/insights/audit?agent=c3");
  expect(await page.locator(".event").allInnerTexts()).toEqual([
    expect.stringMatching(/resumed/i),
    expect.stringMatching(/paused/i),
  ]);
});

test("a manager who is demoted is told that Activity is out of date", async () => {
  const page = await web.signIn("lead");
  await page.goto("/activity");
  web.service.write("desk.yaml", TEAM.replace("[lead]", "[cfo]"));
  await page.getByText("You may no longer see this page").waitFor();
});
