import { describe, expect, test } from "vitest";
import { sendDigestsNow } from "../../src/operations/desk/digests.ts";
import { refreshHold } from "../../src/operations/holds/refresh.ts";
import { HOUR } from "../../src/time/duration.ts";
import { tellManagers } from "../../worker/delivery/tell-managers.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();
const leadIn = (chat) => ({ surface: chat.name, chatId: chat.users.lead });
const urgent = (count) =>
  Array.from({ length: count }, (_, n) => ({
    title: `Leak ${n}`,
    severity: "P0",
  }));

describe.each(PLATFORMS)("direct messages on %s", (name) => {
  // On Telegram it comes twice, which telegram.long.test.ts covers.
  test.skipIf(name === "telegram")(
    "a digest comes once though its answer is lost, and its buttons work",
    async () => {
      const { chat, desk, report, titles } = await start(name, {
        fake: { nonceMs: 0 },
      });
      await report([{ title: "Rotate the key <!channel> @everyone" }]);
      chat.fail("post", "lost_reply");
      await sendDigestsNow(desk, leadIn(chat));
      const digest = await chat.dm(chat.users.lead, "Rotate the key");
      expect(digest.pings).toEqual([]);
      await expect
        .poll(() => chat.requests.some(({ kind }) => kind === "history"))
        .toBe(true);
      await chat.click(digest, "Drop", chat.users.lead);
      await chat.dm(chat.users.lead, "Dropped");
      expect(await titles()).toBe("");
      expect(chat.dms(chat.users.lead)).toHaveLength(1);
    },
  );

  test("the new P0s of a run are one message", async () => {
    const { chat, report, settled } = await start(name);
    await report(urgent(30));
    await settled();
    expect(chat.dms(chat.users.lead)).toMatchObject([
      { text: expect.stringMatching(/30 new P0s[\s\S]*25 more/) },
    ]);
  });

  test("nothing is sent about what was settled before its turn came", async () => {
    const { chat, desk, report, hold, click, pass, startWorker, settled } =
      await start(name, { withoutWorker: true });
    await report(urgent(1));
    await sendDigestsNow(desk, leadIn(chat));
    await report([]);
    const id = await hold({ to: "a" });
    pass(19 * HOUR);
    await refreshHold(desk, id);
    await click("lead", id, "deny");
    await startWorker();
    await chat.message("Denied by lead");
    await settled();
    expect(chat.dms(chat.users.lead)).toEqual([]);
  });

  test("a reminder and an escalation are cards, which follow the outcome", async () => {
    const { chat, desk, hold, pass, settled } = await start(name);
    const id = await hold({ service: "api" }, "ops.restart");
    pass(HOUR);
    await refreshHold(desk, id);
    const escalated = await chat.dm(chat.users.oncall, "Escalated to you");
    pass(18 * HOUR);
    await refreshHold(desk, id);
    await chat.dm(chat.users.lead, "Reminder");
    await chat.click(escalated, "Approve", chat.users.oncall);
    await chat.message("Approved by oncall");
    await settled();
    expect(chat.dms(chat.users.lead)).toMatchObject([
      { buttons: ["Details", "Undo"] },
    ]);
  });

  test("an escalation is one message where cards go to DMs anyway", async () => {
    const { chat, desk, hold, pass, settled } = await start(name, {
      channel: false,
    });
    const id = await hold({ service: "api" }, "ops.restart");
    await settled();
    pass(HOUR);
    await refreshHold(desk, id);
    await settled();
    expect(chat.dms(chat.users.oncall)).toHaveLength(1);
  });

  test("the managers can be told without Redis", async () => {
    const { chat, desk, platforms } = await start(name);
    const { config, log } = desk;
    expect(
      await tellManagers({ config, log }, platforms, "Redis is down."),
    ).toEqual(["lead"]);
    await chat.dm(chat.users.lead, "Redis is down.");
  });
});

test("someone on both platforms gets an alert once, on the second if the first refuses", async () => {
  const { fakes, report, titles, settled } = await start(["slack", "discord"]);
  const [slack, discord] = fakes;
  const counts = () => fakes.map((chat) => chat.dms(chat.users.lead).length);
  await report(urgent(1));
  await settled();
  expect(counts()).toEqual([1, 0]);
  slack.closeDms(slack.users.lead);
  await report(urgent(2));
  await discord.dm(discord.users.lead, "Leak 1");
  expect(counts()).toEqual([1, 1]);
  expect(await titles()).toContain("Direct messages to lead on Slack");
});
