import { expect, test } from "vitest";
import { press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(`
policy: { default_mode: risk }
policies:
  - { match: gmail.send, action: require_approval, editable: [amount, body, footer] }
`);

test("an edit keeps line breaks, and a refused one keeps what was typed", async () => {
  const args = { amount: 84000, body: "Dear Ann,\nsorry", footer: "\nBye\n" };
  const hold = await web.hold({ args, accepts_edits: true });
  const page = await web.signIn("lead", {
    viewport: { width: 390, height: 800 },
  });
  await page.goto(hold.url);
  await page.getByRole("link", { name: "Edit" }).click();
  await page.getByLabel("amount").fill("9,000");
  await page.getByLabel("body").fill("Dear Ann,\nhere is part");
  await press(page, "Approve as edited");
  expect(await page.getByRole("alert").innerText()).toContain(
    "must be a number",
  );
  await page.getByLabel("amount").fill("9000");
  await press(page, "Approve as edited");
  expect(await textOf(page)).toContain("Edited by lead");
  expect((await hold.ask()).body.args).toEqual({
    ...args,
    amount: 9000,
    body: "Dear Ann,\nhere is part",
  });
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
