import { expect, test } from "vitest";
import { teamFor, useRigs } from "../../contract/rig.ts";

const start = useRigs();

async function opened() {
  const rig = await start("slack", { withoutWorker: true });
  const { chat } = rig;
  const home = async (text, user = "lead") => {
    await expect.poll(() => chat.home(chat.users[user])?.text).toContain(text);
    return chat.home(chat.users[user]);
  };
  return { ...rig, home };
}

test("the Home tab follows the desk, and a call is opened and approved from it", async () => {
  const { chat, home, hold, statusOf } = await opened();
  await chat.openHome(chat.users.cfo, "messages");
  await chat.openHome(chat.users.lead);
  await home("Nothing needs you.");
  const id = await hold({ to: "ana@example.org" });
  const card = await (
    await chat.click(await home("ana@example.org"), "Open")
  ).opened();
  await chat.click(card, "Approve");
  expect(await statusOf(id)).toBe("approved");
  await home("Nothing needs you.");
  expect(chat.home(chat.users.cfo)).toBeUndefined();
});

test("findings are paged and answered in the tab, but a question's options are only on its card", async () => {
  const { chat, home, report, titles } = await opened();
  const numbered = [1, 2, 3, 4, 5, 6].map((n) => ({ title: `Finding ${n}` }));
  await report([
    { title: "Which logo?", options: ["Round"], severity: "P1" },
    ...numbered,
  ]);
  await chat.openHome(chat.users.lead);
  const first = await home("1 to 5 of 7");
  expect(first.buttons).not.toContain("Round");
  expect((await (await chat.click(first, "Open")).opened()).buttons).toContain(
    "Round",
  );

  await chat.click(first, "Next");
  const form = await (
    await chat.click(await home("6 to 7 of 7"), "Resolve")
  ).opened();
  await form.submit("Done");
  await home("Resolved: Finding");
  expect((await titles()).split("\n")).toHaveLength(6);
});

test("a stranger sees no desk, and someone who leaves the team loses theirs, in spite of a rate limit", async () => {
  const { chat, fakes, home, report, rewrite } = await opened();
  await report([{ title: "Old key", for: ["dev"] }]);
  await chat.openHome(chat.users.stranger);
  await home(`${chat.users.stranger} to lead`, "stranger");
  await chat.openHome(chat.users.dev);
  await home("Old key", "dev");
  chat.fail("views.publish", "rate_limit", { retryAfter: 1 });
  rewrite({ team: teamFor(fakes).replace(/ {2}dev:.*\n/, "") });
  expect((await home(`${chat.users.dev} to lead`, "dev")).text).not.toContain(
    "Old key",
  );
});
