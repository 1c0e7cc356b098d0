import { describe, expect, test } from "vitest";
import { scratch } from "../adapters/agent/bin.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const startRig = useRigs();
const MORE = "Allow more like this";
const policyWith = (same) => `
policy: { default_mode: risk }
policies:
  - { match: gmail.send, action: require_approval, grant: { up_to: 8h, same: ${same}, calls: 100 } }
`;
const mail = (args) => ({ connector: "gmail", action: "send", args });

describe.each(PLATFORMS)("%s", (name) => {
  async function start() {
    const rig = await startRig(name);
    rig.rewrite({ policy: policyWith("[to]") });
    const { chat } = rig;
    const press = (target, label) => chat.click(target, label, chat.users.lead);
    const choose = async (card) =>
      (await press(card, MORE)).shown("allow more like it");
    return { ...rig, press, choose };
  }

  test("a grant is read, made, listed and revoked", async () => {
    const { chat, card, hold, ask, pass, statusOf, press, choose } =
      await start();
    const to = "@everyone <!channel>@example.com";
    const first = await card({ to, text: "one" });
    const waiting = await hold({ to, text: "two" });
    expect(first.buttons).toEqual(["Approve", "Details", "Deny", MORE]);

    const choice = await choose(first);
    expect(choice.text).toMatch(
      /up to 100 more calls to gmail.send by support where to is .*example.com, with nobody else copied, and releases 1 other waiting call/,
    );
    expect(choice.pings).toEqual([]);
    expect(choice.buttons).toEqual(["For 15m", "For 1h", "For 8h"]);
    pass(1);
    const late = await hold({ to, text: "three" });
    await (await press(choice, "For 1h")).shown("Released 1 other waiting");
    await chat.message("They allowed more like it");
    await chat.message("Released by their grant");
    expect(await statusOf(waiting)).toBe("approved");
    expect(await statusOf(late)).toBe("pending");
    expect((await ask(mail({ to }))).status).toBe("allowed");

    const listing = await chat.command(chat.users.lead, "grants");
    const list = await listing.shown("98 of 100 calls left");
    const revoked = await (await press(list, "Revoke")).shown(/revoked/i);
    await (await press(revoked, "Grants")).shown("No grant in force");
    expect(await statusOf(waiting)).toBe("pending");
    expect((await ask(mail({ to }))).status).toBe("pending_approval");
  });

  test("Always shows its rule, and adds it only on a second press", async () => {
    const { card, ask, keepPolicyIn, events, press, choose } = await start();
    keepPolicyIn(scratch());
    const to = "@everyone ```<!channel>";
    const choice = await choose(await card({ to }));
    const shown = await (await press(choice, "Always")).shown("no end");
    expect(shown.text).toMatch(/tool: gmail.send.*support.*@everyone/s);
    expect(shown.pings).toEqual([]);
    expect(await events("hold.approved")).toEqual([]);
    await (await press(shown, "Add the rule")).shown("the rule is in");
    expect((await ask(mail({ to, text: "two" }))).status).toBe("allowed");
  });

  test("a span pressed after the rule grew wider grants nothing", async () => {
    const { card, rewrite, events, press, choose } = await start();
    const choice = await choose(await card({ to: "a" }));
    rewrite({ policy: policyWith("[]") });
    await (await press(choice, "For 8h")).shown("changed since you read it");
    expect(await events("hold.approved")).toEqual([]);
  });

  test("a card that is cut short offers a grant only behind Review", async () => {
    const { card, press } = await start();
    const cut = await card({ to: "a", text: "word ".repeat(1500) });
    expect(cut.buttons).not.toContain(MORE);
    const review = await press(cut, "Review");
    await expect.poll(() => review.page?.buttons).toContain(MORE);
  });
});
