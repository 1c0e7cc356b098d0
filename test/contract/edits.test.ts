import { describe, expect, test } from "vitest";
import { conversationWith } from "../../adapters/chat/conversation.ts";
import { inSlack, useDesks } from "../support/desk.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();
const makeDesk = useDesks();
const policy = `
policy: { default_mode: risk }
policies:
  - { match: shop.*, action: block, conditions: [{ arg: amount, gt: 500000 }] }
  - { match: shop.*, action: require_approval, approvers: [lead, cfo], editable: [amount, body, a, b, c, d] }
display:
  - { match: shop.refund, headline: "Refund {amount}", values: { amount: { as: cents, currency: USD } } }
`;
const more = { accepts_edits: true };
const refundOf = (args) => ({
  connector: "shop",
  action: "refund",
  args,
  ...more,
});

async function heldOn(name, args) {
  const rig = await start(name);
  rig.rewrite({ policy });
  const { chat } = rig;
  const posted = await rig.card(args, "shop.refund", more);
  const press = (target, label, who = "lead") =>
    chat.click(target, label, chat.users[who]);
  const formFrom = async (target = posted, label = "Edit") => {
    const seen = await press(target, label);
    return seen.shown((one) => one.inputs?.length > 0);
  };
  const previewOf = async (form, values, options?) =>
    (await form.submit(values, options)).shown("Check your edit");
  const collect = () => rig.ask(refundOf(args));
  return { ...rig, posted, press, formFrom, previewOf, collect };
}

describe.each(PLATFORMS)("edits on %s", (name) => {
  const held = (args) => heldOn(name, args);

  test("money is typed as money, and counts only once before and after is approved", async () => {
    const args = { amount: 84000, body: "Dear Ann,\r\nsorry", to: "x" };
    const { chat, posted, press, formFrom, previewOf, collect } =
      await held(args);
    await (await press(posted, "Edit", "dev")).shown("may not");
    const form = await formFrom();
    expect(form.inputs.map(({ label }) => label).slice(0, 2)).toEqual([
      "amount",
      "body",
    ]);
    expect(JSON.stringify(form)).toContain("840.00");
    const preview = await previewOf(form, { amount: "90" });
    expect(preview.text).toMatch(
      /Refund \$90\.00[\s\S]*\$840\.00.* → .*\$90\.00/,
    );
    expect((await collect()).status).toBe("pending_approval");
    await (await press(preview, "Approve as edited")).shown("Approved");
    await chat.message(/Edited by lead[\s\S]*\$840\.00.* → .*\$90\.00/);
    expect((await collect()).args).toEqual({ ...args, amount: 9000 });
  });

  test("an unclear amount is refused, and longer texts come back", async () => {
    const { formFrom, events } = await held({ amount: 84000, body: "Hi" });
    const sent = await (await formFrom()).submit({
      amount: "90,5",
      body: "My own words",
    });
    const refusal = await sent.shown(/amount is unclear[\s\S]*My own words/);
    await formFrom(refusal, "Edit again");
    expect(await events("hold.voted")).toEqual([]);
  });

  test("Edit again goes on from the preview, with its note", async () => {
    const { press, formFrom, previewOf, collect, events } = await held({
      amount: 84000,
      body: "Hi",
    });
    const form = await formFrom();
    const first = await previewOf(form, {
      amount: "9",
      body: "Sorry",
      [form.inputs.at(-1).id]: "Part only",
    });
    const again = await formFrom(first, "Edit again");
    await press(await previewOf(again, { amount: "$90" }), "Approve as edited");
    expect((await collect()).args).toEqual({ amount: 9000, body: "Sorry" });
    expect(await events("hold.voted")).toMatchObject([
      { vote: { reason: "Part only" } },
    ]);
  });

  test("a cut card has Edit only behind Review, and the form says what it leaves out", async () => {
    const args = {
      amount: 1,
      body: "word ".repeat(1200),
      a: 1,
      b: 2,
      c: 3,
      d: "",
    };
    const { posted, press, formFrom, previewOf, collect } = await held(args);
    expect(posted.buttons).not.toContain("Edit");
    const review = await press(posted, "Review");
    await expect.poll(() => review.page?.buttons).toContain("Edit");
    const form = await formFrom(review.page);
    expect(form.inputs).toHaveLength(5);
    expect(JSON.stringify(form)).toContain("unchanged: body, d");
    await press(await previewOf(form, { a: "7" }), "Approve as edited");
    expect((await collect()).args).toEqual({ ...args, a: 7 });
  });

  test("a long edit is shown whole before it can be approved", async () => {
    const texts = (word) =>
      Object.fromEntries(
        [..."abc"].map((key) => [
          key,
          `${`${word} `.repeat(700)}${key}-${word}`,
        ]),
      );
    const { posted, press, formFrom, collect } = await held({
      amount: 1,
      ...texts("old"),
    });
    const review = posted.buttons.includes("Edit")
      ? { page: posted }
      : await press(posted, "Review");
    await expect.poll(() => review.page?.buttons).toContain("Edit");
    let seen = await (await formFrom(review.page)).submit(texts("new"));
    let page = await seen.shown(({ buttons }) =>
      /Next|Approve as edited/.test(buttons),
    );
    let read = page.text + seen.files.map(({ text }) => text);
    while (page.buttons.includes("Next")) {
      expect(page.buttons).not.toContain("Approve as edited");
      const { text } = page;
      seen = await press(page, "Next");
      page = await seen.shown((one) => one.text !== text);
      read += page.text;
    }
    for (const key of "abc") expect(read).toContain(`${key}-new`);
    await press(page, "Approve as edited");
    expect((await collect()).args).toEqual({ amount: 1, ...texts("new") });
  });
});

test("a field that Slack returns as null keeps its value", async () => {
  const args = { amount: 84000, body: "Dear Ann", a: "kept" };
  const { press, formFrom, previewOf, collect } = await heldOn("slack", args);
  const preview = await previewOf(
    await formFrom(),
    { a: "new" },
    { untouchedAsNull: true },
  );
  await press(preview, "Approve as edited");
  expect((await collect()).args).toEqual({ ...args, a: "new" });
});

describe("a preview", () => {
  async function previewing() {
    const made = await makeDesk({ policy });
    const call = refundOf({ amount: 84000 });
    const { execution_id: item } = await made.ask(call);
    const chat = conversationWith(made.desk, () => 0);
    const send = (amount) =>
      chat.submit(
        inSlack("lead"),
        { action: "edit", item, round: 1 },
        { "args.amount": amount },
      );
    async function preview(amount) {
      const { card } = await send(amount);
      const approve = card.buttons.find(({ action }) => action === "approve");
      return async (who = "lead") =>
        JSON.stringify(await chat.press(inSlack(who), approve));
    }
    return { ...made, item, send, preview, collect: () => made.ask(call) };
  }

  test("is approved only by its author, as it was shown, and once", async () => {
    const { preview, events, collect } = await previewing();
    const [ninety, fifty] = [await preview("90"), await preview("50")];
    expect(await ninety("cfo")).toContain("is not yours");
    expect(await ninety()).toContain("Approved");
    expect(await ninety()).toContain("earlier press counted");
    expect(await fifty()).toContain("This edit was not made");
    expect(await events("hold.approved")).toHaveLength(1);
    expect((await collect()).args).toEqual({ amount: 9000 });
  });

  test("does not approve a call that an undo has reopened", async () => {
    const { preview, click, item, collect } = await previewing();
    const approve = await preview("90");
    await approve();
    await click("lead", item, "undo");
    expect(await approve()).toContain("before this call was reopened");
    expect((await collect()).status).toBe("pending_approval");
  });

  test("does not approve again after a change of policy has dropped its edit", async () => {
    const { preview, rewrite, collect } = await previewing();
    const approve = await preview("900");
    await approve();
    rewrite({ policy: policy.replace("500000", "85000") });
    expect((await collect()).status).toBe("pending_approval");
    rewrite({ policy });
    expect(await approve()).toContain("before this call was reopened");
  });

  test("does not overturn a colleague's denial", async () => {
    const { preview, click, item } = await previewing();
    const approve = await preview("90");
    await click("cfo", item, "deny");
    expect(await approve()).toContain("already denied by cfo");
  });

  test("is not offered for an edit that the policy blocks", async () => {
    const { send } = await previewing();
    expect(JSON.stringify(await send("9000"))).toContain("is blocked by");
  });

  test("of a form that changes nothing says so, and approves nothing yet", async () => {
    const { send, collect } = await previewing();
    expect(JSON.stringify(await send("840"))).toMatch(
      /You changed nothing.*Approve unchanged/,
    );
    expect((await collect()).status).toBe("pending_approval");
  });
});
