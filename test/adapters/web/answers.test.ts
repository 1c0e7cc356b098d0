import { expect, test } from "vitest";
import { press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: gmail.send, action: require_approval, editable: [amount, body, footer] }
display:
  - { match: gmail.send, values: { amount: { as: cents, currency: USD } } }
`);

test("an edit takes money as money, keeps what was typed, and counts only from its preview", async () => {
  const args = { amount: 84000, body: "Dear Ann,\nsorry", footer: "\nBye\n" };
  const hold = await web.hold({ args, accepts_edits: true });
  const page = await web.signIn("lead", {
    viewport: { width: 390, height: 800 },
  });
  await page.goto(hold.url);
  await page.getByRole("link", { name: "Edit" }).click();
  expect(await page.getByLabel("amount").inputValue()).toBe("840.00");
  await page.getByLabel("amount").fill("9,000");
  await page.getByLabel("body").fill("Dear Ann,\nhere is part");
  await press(page, "Preview the edit");
  expect(await page.getByRole("alert").innerText()).toContain("is unclear");
  await page.getByLabel("amount").fill("9");
  await press(page, "Preview the edit");
  await page.getByRole("link", { name: "Edit again" }).click();
  expect(await page.getByLabel("amount").inputValue()).toBe("9.00");
  await page.getByLabel("amount").fill("90");
  await press(page, "Preview the edit");
  expect(await textOf(page)).toContain("84000 ($840.00) → 9000 ($90.00)");
  expect(await hold.status()).toBe("pending_approval");
  await press(page, "Approve as edited");
  expect(await textOf(page)).toContain("Edited by lead");
  expect((await hold.ask()).body.args).toEqual({
    ...args,
    amount: 9000,
    body: "Dear Ann,\nhere is part",
  });
});

test("an edit that began on the desk ends there", async () => {
  const hold = await web.hold({ args: { amount: 84000 }, accepts_edits: true });
  const page = await web.signIn("lead");
  await page.goto(`/?open=${hold.id}`);
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("amount").fill("$90");
  await press(page, "Preview the edit");
  await press(page, "Approve as edited");
  expect(new URL(page.url()).pathname).toBe("/");
  expect((await hold.ask()).body.args).toEqual({ amount: 9000 });
});

test("a question has a button for each option", async () => {
  const path = "/v1/sources/design/findings";
  await web.agent.post(path, {
    title: "Which logo?",
    options: ["round", "<b>square</b>"],
  });
  const page = await web.signIn("lead", {
    viewport: { width: 390, height: 800 },
  });
  await press(page, "<b>square</b>");
  expect((await web.agent.get(path)).body.findings).toMatchObject([
    { choice: "<b>square</b>" },
  ]);
});
