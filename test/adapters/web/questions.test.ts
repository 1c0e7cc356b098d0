import { expect, test } from "vitest";
import { press, useBrowser } from "./browser.ts";

const web = useBrowser();

const FINDINGS = "/v1/sources/deploys/findings";
const confirm = (name) => ({
  title: `Drop the ${name} database?`,
  key: "confirm",
  options: ["yes", "no"],
});
const run = (...findings) => web.agent.put(FINDINGS, { findings });
const reported = async () => (await web.agent.get(FINDINGS)).body.findings;

test("a row keeps its words under the pointer, and its press is refused once they have changed", async () => {
  await run(confirm("STAGING"));
  const page = await web.signIn("lead");
  const row = page.locator(".row", { hasText: "database?" });
  await row.getByRole("button", { name: "yes" }).hover();
  await run(confirm("PRODUCTION"), { title: "Arrived with it" });
  await page.locator(".row", { hasText: "Arrived with it" }).waitFor();
  expect(await row.innerText()).toContain("STAGING");
  await press(row, "yes");
  expect(await page.getByRole("alert").innerText()).toContain("PRODUCTION");
  expect((await reported()).map(({ status }) => status)).toEqual([
    "open",
    "open",
  ]);
});

test("an open question that is asked anew in other words shows as withdrawn", async () => {
  await run();
  const { id } = (await web.agent.post(FINDINGS, confirm("TEST"))).body;
  const page = await web.signIn("lead");
  await page.goto(`/?open=${id}`);
  await web.agent.post(FINDINGS, confirm("LIVE"));
  const card = page.locator("#card");
  await card.getByText("Withdrawn").waitFor();
  expect(await card.getByRole("button").count()).toBe(0);
});

test("Resolve for the ticked leaves a question out, and says so", async () => {
  await run(confirm("QA"), { title: "Old key" });
  const page = await web.signIn("lead");
  for (const title of ["Drop the QA", "Old key"])
    await page.getByLabel(`Select ${title}`).check();
  await page
    .locator("#selected")
    .getByRole("button", { name: "Resolve" })
    .click();
  await page.getByRole("dialog").getByLabel("Note").fill("Done");
  await press(page.getByRole("dialog"), "Resolve");
  expect(await page.getByRole("status").innerText()).toContain(
    "Answer it by itself",
  );
  expect(await reported()).toContainEqual(
    expect.objectContaining({ key: "confirm", status: "open" }),
  );
});

test("Undo is refused once the agent has taken the answer", async () => {
  await run(confirm("DEMO"));
  const page = await web.signIn("lead");
  await press(page, "yes");
  expect(await reported()).toMatchObject([{ choice: "yes" }]);
  await press(page, "Undo");
  expect(await page.getByRole("alert").innerText()).toContain("already taken");
  expect(await reported()).toMatchObject([{ choice: "yes" }]);
});
