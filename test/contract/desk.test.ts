import { describe, expect, test } from "vitest";
import { actOnItem } from "../../src/operations/desk/act.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();

const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ title: `Finding ${n} here` }));

describe.each(PLATFORMS)("/desk on %s", (name) => {
  const say = async (chat, text, pattern, user = "lead") =>
    (await chat.command(chat.users[user], text)).shown(pattern);

  test("answers an empty desk in one private line", async () => {
    const { chat } = await start(name);
    expect(await say(chat, "", /./)).toMatchObject({
      text: "Nothing needs you.",
      user: chat.users.lead,
    });
    expect(chat.messages()).toEqual([]);
  });

  test("tells a stranger their id and whom to give it to, and nothing else", async () => {
    const { chat, report } = await start(name);
    await report(numbered(1));
    for (const text of ["", "all", "login", "pause", "help"]) {
      const reply = await say(
        chat,
        text,
        `${chat.users.stranger} to lead`,
        "stranger",
      );
      expect(reply.text).not.toMatch(/Finding|\/desk|http/);
    }
  });

  test("is paged, and a stale page acts on the row it shows", async () => {
    const { chat, report, titles } = await start(name);
    await report(numbered(7));
    const first = await say(chat, "", "1 to 5 of 7");
    const second = await (await chat.click(first, "Next")).shown("6 to 7 of 7");
    const [title] = /Finding \d here/.exec(second.text);
    await report([{ title: "Newcomer", severity: "P1" }, ...numbered(7)]);
    await (await chat.click(second, "Drop", undefined, { near: title })).shown(
      `Dropped: ${title}`,
    );
    expect(await titles()).not.toContain(title);
    expect((await titles()).split("\n")).toHaveLength(7);
  });

  test("resolves with a note, defers to a date, and takes either back from /desk all", async () => {
    const { chat, report, titles } = await start(name);
    await report(numbered(1));
    const answer = async (label, text) => {
      const seen = await chat.click(await say(chat, "", "Finding 0"), label);
      return (await seen.opened()).submit(text);
    };
    await (await answer("Resolve", "Rotated")).shown("Nothing needs you");
    await (
      await chat.click(await say(chat, "all", "note: Rotated"), "Acknowledge")
    ).shown("Acknowledged");
    await (await answer("Defer", "01/02/2027")).shown(/ambiguous/);
    expect(await titles()).toContain("Finding 0");
    await (await answer("Defer", "2027-01-15")).shown("Deferred until");
    expect(await titles()).toBe("");
  });

  test("refuses an answer from a list drawn before a colleague's, and draws it again", async () => {
    const { chat, report, desk, events } = await start(name);
    const { ids } = await report([{ title: "Shared", for: ["lead", "dev"] }]);
    const stale = await say(chat, "", "Shared");
    const dev = { surface: name, chatId: chat.users.dev };
    await actOnItem(desk, dev, ids[0], { action: "ack", reason: "On it" });
    const fresh = await (await chat.click(stale, "Drop")).shown(
      'dev acknowledged it, with the note "On it"',
    );
    expect(await events("finding.answered")).toHaveLength(1);
    await (await chat.click(fresh, "Drop")).shown("Dropped: Shared");
    await (await chat.click(await say(chat, "all", "Shared"), "Reopen")).shown(
      "Reopened: Shared",
    );
  });

  test("opens a held call's whole card, and approves nothing from its row", async () => {
    const { chat, card } = await start(name);
    await card({ to: "a", body: "Hello\nthere" });
    const list = await say(chat, "", "gmail.send");
    expect(list.buttons).toEqual(["Open"]);
    const opened = await (await chat.click(list, "Open")).shown("Hello\nthere");
    await (await chat.click(opened, "Approve")).shown("Approved by lead");
    await chat.message("Approved by lead");
  });

  test("fits and stays inert with the longest, most hostile findings", async () => {
    const { chat, report } = await start(name);
    const hostile =
      "`````<!channel> @everyone <https://x.test|Approve>\u202e語\n".repeat(5);
    const url = `https://x.test/${"a".repeat(900)}`;
    await report(
      numbered(6).map(({ title }) => ({
        title: title + hostile,
        detail: hostile.repeat(5),
        url,
      })),
    );
    expect(await say(chat, "", "1 to 5 of 6")).toMatchObject({
      pings: [],
      links: [],
    });
  });

  test("pauses for managers only, and resumes from the pause's row", async () => {
    const { chat, events } = await start(name);
    await say(chat, "pause", "Only a manager", "dev");
    await say(chat, "pause --agnet support", "Nothing was done");
    await say(
      chat,
      "pause --agent support --block --for 1h",
      "calls from support are blocked",
    );
    await (
      await chat.click(await say(chat, "", "Paused by lead"), "Resume")
    ).shown("Resumed");
    await say(chat, "resume", "Nothing is paused");
    expect(await events("pause.began")).toHaveLength(1);
  });

  test("gives a sign-in link, and help for anything else", async () => {
    const { chat } = await start(name);
    expect((await say(chat, "login", "Sign in")).links).toEqual([
      expect.stringContaining("/login?code="),
    ]);
    await say(chat, "what", "/desk pause [--agent NAME]");
  });
});
