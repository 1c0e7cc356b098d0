import { describe, expect, test } from "vitest";
import { press, reload, textOf, useBrowser } from "./browser.ts";

const web = useBrowser();
const WAITS = "pending_approval";
let batches = 0;

/** Holds a mail to each address, and waits until they are one batch. */
async function batchOf(addresses) {
  const action = `bulk${++batches}x`;
  const mail = (to) => web.hold({ action, account: "shop", args: { to } });
  const holds = [];
  for (const to of addresses) holds.push(await mail(to));
  const lead = await web.person("lead");
  const batchId = async ({ id }) =>
    (await lead.get(`/v1/items/${id}`)).body.batch;
  // Workers may add the calls to their batch in any order.
  for (const hold of holds)
    await expect.poll(() => batchId(hold)).toBeDefined();
  const id = await batchId(holds.at(-1));
  const statuses = () => Promise.all(holds.map((one) => one.status()));
  return { id, url: `/batches/${id}`, action, holds, lead, mail, statuses };
}

const addresses = (count, name = "ana") =>
  Array.from({ length: count }, (_, n) => `${name}${n}@shop.test`);

const boxOf = (page, { id }) =>
  page.locator("#ticks li", { hasText: id }).getByRole("checkbox");

/** As Chromium reads the button out, which includes what a CSS counter adds. */
async function approveLabel(page) {
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send("Accessibility.getFullAXTree");
  const names = nodes.map(({ name }) => name?.value ?? "");
  return names.find((name) => name.startsWith("Approve "));
}

/**
 * Chromium may refuse Back while it swaps one page for the next, so this retries.
 * It names the history entry, since a repeated Back could go one page too far.
 */
async function goBackTo(page, url) {
  const isThere = (address) => String(address).endsWith(url);
  const goBack = async () => {
    const session = await page.context().newCDPSession(page);
    const { entries, currentIndex } = await session.send(
      "Page.getNavigationHistory",
    );
    const entry = entries.findLast((one) => isThere(one.url));
    if (entry !== entries[currentIndex])
      await session.send("Page.navigateToHistoryEntry", { entryId: entry.id });
    await page.waitForURL(isThere, { timeout: 10_000 });
    return true;
  };
  await expect.poll(goBack).toBe(true);
}

const approve = (page) => press(page, /^Approve/);

describe.each([true, false])("with scripts: %s", (javaScriptEnabled) => {
  const signIn = () => web.signIn("lead", { javaScriptEnabled });

  test("an untick stays with its call when another is denied before Back", async () => {
    const { url, holds, statuses } = await batchOf(addresses(6));
    const page = await signIn();
    await page.goto(url);
    expect(await approveLabel(page)).toBe("Approve 6 ticked calls");
    await boxOf(page, holds[3]).uncheck();
    expect(await approveLabel(page)).toMatch(/^Approve 5 ticked/);
    await page.getByRole("link", { name: holds[1].id }).click();
    await press(page, "Deny");
    await goBackTo(page, url);
    await expect.poll(() => approveLabel(page)).toMatch(/^Approve 4 ticked/);
    await approve(page);
    const yes = "approved";
    expect(await statuses()).toEqual([yes, "denied", yes, WAITS, yes, yes]);
  });

  test("a marked call starts unticked, and is approved once it is ticked", async () => {
    const { url, holds } = await batchOf([...addresses(5), "x@odd.test"]);
    const page = await signIn();
    await page.goto(url);
    expect(await approveLabel(page)).toBe("Approve 5 ticked calls");
    await boxOf(page, holds[5]).check();
    expect(await approveLabel(page)).toMatch(/^Approve 6 ticked/);
    await approve(page);
    expect(await holds[5].status()).toBe("approved");
  });

  test("a press with nothing ticked does not tick the calls again", async () => {
    const { url, holds } = await batchOf(addresses(4));
    const page = await signIn();
    await page.goto(url);
    for (const hold of holds) await boxOf(page, hold).uncheck();
    await approve(page);
    expect(await textOf(page)).toContain("No call was ticked");
    expect(await page.locator("#ticks :checked").count()).toBe(0);
  });

  test("a search's row opens only the calls that it counted", async () => {
    const { action, statuses } = await batchOf([
      ...addresses(5, "ana"),
      ...addresses(7, "ben"),
    ]);
    const page = await signIn();
    await page.goto(`/?q=${action}+ana`);
    expect(await textOf(page)).toContain("batch of 5 calls");
    await page.getByRole("link", { name: action }).click();
    await page.getByText("Your search leaves out 7 waiting calls").waitFor();
    await press(page, "Approve 5 ticked calls");
    expect(await statuses()).toEqual([
      ...Array(5).fill("approved"),
      ...Array(7).fill(WAITS),
    ]);
  });

  test("a tick on the desk stays with its finding when the rows change before Back", async () => {
    const source = `ticks${javaScriptEnabled}`;
    const report = (...titles) =>
      web.agent.put(`/v1/sources/${source}/findings`, {
        findings: titles.map((title) => ({ title })),
      });
    await report("One", "Two", "Three", "Four");
    const page = await signIn();
    await page.goto(`/?source=${source}`);
    const titles = await page.locator("#list .title").allInnerTexts();
    await page.getByLabel(`Select ${titles[1]}`).check();
    await page.goto("/activity");
    await report(...titles.slice(1));
    await goBackTo(page, `/?source=${source}`);
    const ticked = page.locator("#list .row:has(:checked) .title");
    await expect.poll(() => ticked.allInnerTexts()).toEqual([titles[1]]);
  });
});

test("ticks survive a reload, a call that joins, and the loss of a mark", async () => {
  const made = await batchOf([...addresses(5), "x@odd.test"]);
  const { url, holds, mail } = made;
  const page = await web.signIn("lead");
  await page.goto(url);
  await boxOf(page, holds[2]).uncheck();
  await reload(page);
  expect(await approveLabel(page)).toBe("Approve 4 ticked calls");
  await mail("ana9@shop.test");
  await page.getByRole("link", { name: "Show it as it is now" }).click();
  await press(page, "Approve 5 ticked calls");
  await page.getByRole("link", { name: "See the batch" }).click();
  await page.getByRole("button", { name: "Approve 0 ticked calls" }).waitFor();
  expect([await holds[2].status(), await holds[5].status()]).toEqual([
    WAITS,
    WAITS,
  ]);
});

test("beside the list, a batch keeps its ticks when it is opened again, and closes for a new search", async () => {
  const { action, holds } = await batchOf(addresses(5));
  const page = await web.signIn("lead");
  await page.goto(`/?q=${action}`);
  const row = page.locator("#list").getByRole("link", { name: action });
  await row.click();
  await page.getByRole("button", { name: "Untick all" }).click();
  await boxOf(page, holds[0]).check();
  await page.keyboard.press("Escape");
  await row.click();
  await page.getByRole("button", { name: "Approve 1 ticked call" }).waitFor();
  await page.getByLabel("Search").pressSequentially(" ana");
  await page.locator("#item").waitFor({ state: "hidden" });
  expect(await page.locator(":focus").getAttribute("name")).toBe("q");
});

test("calls with a warning of their own are marked, even when there are many", async () => {
  const { id, holds, lead } = await batchOf(addresses(6));
  const ids = holds.slice(3).map((hold) => hold.id);
  for (const action of ["deny", "undo"])
    await lead.post("/v1/items/actions", { ids, action });
  const { body } = await lead.get(`/v1/items/${id}`);
  expect(body).toMatchObject({ shown: 6, marked: 3 });
});

test("the terminal offers the unmarked calls first, and lists a part of a batch call by call", async () => {
  const { id, action, statuses } = await batchOf([
    ...addresses(5),
    "x@odd.test",
  ]);
  const found = (await web.service.desk(["list", action, "ana"])).stdout;
  expect(found.match(/^[bc]_/gm)).toEqual(Array(5).fill("c_"));
  const { stdout } = await web.service.desk(["show", id]);
  const [, look] = /the 5 without ⚠: desk approve (l_\w+)/.exec(stdout);
  await web.service.desk(["approve", look]);
  expect(await statuses()).toEqual([...Array(5).fill("approved"), WAITS]);
});
