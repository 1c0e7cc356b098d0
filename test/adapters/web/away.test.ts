import { expect, test } from "vitest";
import { press, TEAM, textOf, useBrowser } from "./browser.ts";

const web = useBrowser(
  "policy: { default_mode: risk }",
  TEAM.replace("Lisbon }", "Lisbon, cover: dev }"),
);

test("someone goes away on the page or in a terminal, and their cover decides until they are back", async () => {
  const hold = await web.hold();
  const [lead, dev] = [await web.signIn("lead"), await web.signIn("dev")];
  await lead.getByRole("button", { name: "Away" }).click();
  await lead.locator(":popover-open [name=until]").fill("soon");
  await press(lead, "I am away");
  expect(await textOf(lead)).toContain("is not a date");
  await lead.locator("main [name=until]").fill("Monday");
  await press(lead.locator("main"), "I am away");
  expect(await textOf(lead)).toMatch(/away until.*dev decides calls/s);

  await dev.goto(hold.url);
  await press(dev, "Approve");
  expect(await textOf(dev)).toContain("Approved by dev as cover for lead");
  await press(lead, "I am back");
  expect((await web.service.desk(["back"])).stdout).toContain("were not away");

  const { stdout } = await web.service.desk([
    "away",
    "15",
    "Jan",
    "2099",
    "--json",
  ]);
  expect(JSON.parse(stdout)).toEqual({
    person: "lead",
    cover: "dev",
    until: "2099-01-15T00:00:00.000Z",
  });
  await lead.getByRole("button", { name: "I am back" }).waitFor();
  expect((await web.service.desk(["back"])).stdout).toContain("Welcome back");
});
