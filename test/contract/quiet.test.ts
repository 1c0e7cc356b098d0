import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { PLATFORMS, POLICY, useRigs } from "./rig.ts";

const start = useRigs();

describe.each(PLATFORMS)("a decided card on %s", (name) => {
  test("is two lines, with the rest behind Details, and is whole again after Undo", async () => {
    const { chat, card } = await start(name);
    const args = { to: "ana@shop.test", cc: "b", subject: "Hi", body: "A\nB" };
    const held = await card(args, "gmail.send", { approval_context: "Asked" });
    const form = await (
      await chat.click(held, "Deny", chat.users.lead)
    ).opened();
    await form.submit(`Wrong\ncustomer ${"x".repeat(500)} end`);
    const denied = await chat.message("Denied by lead");
    expect(denied.text.split("\n")).toEqual([
      expect.stringMatching(/Denied: gmail.send to: ana@shop.test/),
      expect.stringMatching(/Denied by lead.*Wrong customer x+…/),
    ]);
    expect(denied.buttons).toEqual(["Details", "Undo"]);
    const seen = await chat.click(denied, "Details", chat.users.lead);
    expect((await seen.shown("Asked")).text).toContain("x end");
    await chat.click(denied, "Undo", chat.users.lead);
    expect((await chat.message("Pending again")).text).toContain("Asked");
  });
});

describe.each(PLATFORMS)("in quiet hours on %s", (name) => {
  test("a card names a person without a ping, unless it is a P0 or needs them", async () => {
    const rig = await start(name, { lead: 'quiet: "11:00-13:00"' });
    const { lead, cfo } = rig.chat.users;
    rig.rewrite({
      policy: `${POLICY}
  - { match: crm.edit, action: require_approval, approvers: [finance] }
  - { match: crm.wipe, action: require_approval, approvers: [finance], severity: P0 }`,
    });
    const routine = await rig.card({}, "crm.edit");
    expect(routine.pings).toEqual([cfo]);
    expect(routine.text).toMatch(/Can decide: .*, lead/);
    expect((await rig.card({}, "crm.wipe")).pings).toEqual([lead, cfo]);
    expect((await rig.card({}, "stripe.refund")).pings).toEqual([lead, cfo]);
    expect((await rig.card({}, "gmail.send")).pings).toEqual([lead]);
  });
});

describe.each(PLATFORMS)("a notification on %s", (name) => {
  test("says what its mail, call, question or P0 is about", async () => {
    const { chat, desk, agent, card, report, rewrite } = await start(name);
    rewrite({ policy: readFileSync("policies/support.yaml", "utf8") });
    const args = { to: "ana@shop.test", subject: "Your order" };
    expect((await card(args, "gmail.send_email")).notification).toMatch(
      /Mail to .?ana@shop.test.?: .?Your order/,
    );
    const merge = await card({ into: 1042 }, "helpdesk.merge_tickets");
    expect(merge.notification).toMatch(/merge_tickets.*1042/s);

    const question = { title: "Which logo?", options: ["round", "square"] };
    await addFinding(desk, agent, "design", additionInput.parse(question));
    expect((await chat.message("Which logo")).notification).toContain("logo?");

    await report([{ title: "Checkout is down <!here>", severity: "P0" }]);
    const alert = await chat.dm(chat.users.lead, "Checkout is down");
    expect(alert.notification).toContain("Checkout is down");
    expect(alert.pings).toEqual([]);
  });
});
