import { describe, expect, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { findings } from "../../src/ledger/views.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();
const policy = `
policy: { default_mode: risk }
policies:
  - { match: shop.*, action: require_approval, editable: [amount, body, a, b, c, d] }
`;

describe.each(PLATFORMS)("edits on %s", (name) => {
  async function held(args) {
    const rig = await start(name);
    rig.rewrite({ policy });
    const more = { accepts_edits: true };
    const card = await rig.card(args, "shop.refund", more);
    const collect = () =>
      rig.ask({ connector: "shop", action: "refund", args, ...more });
    const edit = (target = card, who = "lead") =>
      rig.chat.click(target, "Edit", rig.chat.users[who]);
    return { ...rig, posted: card, collect, edit };
  }

  test("the form comes filled in, and the card then shows before and after", async () => {
    const { chat, edit, collect } = await held({
      amount: 84000,
      body: "Dear Ann,\r\nsorry",
      to: "x",
    });
    await (await edit(undefined, "dev")).shown("may not");
    const form = await (await edit()).opened();
    expect(form.inputs.map(({ label }) => label).slice(0, 2)).toEqual([
      "amount",
      "body",
    ]);
    const refused = await form.submit({ amount: "$90", body: "My own words" });
    await refused.shown(/must be a number[\s\S]*My own words/);
    await (await (await edit()).opened()).submit({ amount: "9000" });
    await chat.message(/Edited by lead[\s\S]*84000.* → .*9000/);
    expect((await collect()).args).toEqual({
      amount: 9000,
      body: "Dear Ann,\r\nsorry",
      to: "x",
    });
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
    const { chat, posted, edit, collect } = await held(args);
    expect(posted.buttons).not.toContain("Edit");
    const review = await chat.click(posted, "Review", chat.users.lead);
    await expect.poll(() => review.page?.buttons).toContain("Edit");
    const seen = await edit(review.page);
    await expect.poll(() => seen.form?.inputs.length).toBe(5);
    expect(JSON.stringify(seen.form)).toContain("unchanged: body, d");
    await seen.form.submit({ a: "7" });
    expect((await collect()).args).toEqual({ ...args, a: 7 });
  });
});

describe.each(PLATFORMS)("questions on %s", (name) => {
  async function asked(question, options?) {
    const rig = await start(name, options);
    const { id } = await addFinding(
      rig.desk,
      rig.agent,
      "design",
      additionInput.parse(question),
    );
    const answer = async () => (await rig.desk.ledger.get(findings, id)).answer;
    return { ...rig, answer };
  }

  test("a press answers it, the card says so, and a stale press changes nothing", async () => {
    const title = "Which logo? <!channel> @everyone";
    const { chat, answer } = await asked({
      title,
      options: ["round", "square"],
    });
    const card = await chat.message("Which logo?");
    expect(card.buttons).toEqual([
      "round",
      "square",
      "Answer",
      "Drop",
      "Defer",
    ]);
    expect(card.pings).toEqual([chat.users.lead]);
    await (await chat.click(card, "round", chat.users.dev)).shown(
      "not for you",
    );
    await chat.click(card, "square", chat.users.lead);
    expect((await chat.message(/Answered by lead.*square/)).buttons).toEqual(
      [],
    );
    await (await chat.click(card, "round", chat.users.lead)).shown(
      "may have acted",
    );
    expect(await answer()).toMatchObject({
      action: "resolve",
      choice: "square",
    });
  });

  test("one for a named person goes to them alone, and takes their own words", async () => {
    const { chat, answer } = await asked({
      title: "What name?",
      for: "cfo",
      at_once: true,
    });
    const card = await chat.dm(chat.users.cfo, "What name?");
    expect(chat.messages()).toEqual([]);
    await (
      await (await chat.click(card, "Answer", chat.users.cfo)).opened()
    ).submit("Acme");
    await chat.dm(chat.users.cfo, /Answered by cfo.*Acme/);
    expect((await answer()).note).toBe("Acme");
  });

  test("the longest questions fit a card and a list", async () => {
    const options = Array.from(
      { length: 10 },
      (_, n) => `${n} ${"é*".repeat(99)}`,
    );
    const long = (n) => ({
      title: `Pick ${n} ${"t".repeat(1900)}`,
      detail: "d\n".repeat(9000),
      options,
    });
    const { chat, report } = await asked(long(0));
    expect((await chat.message("Pick 0")).buttons).toHaveLength(13);
    await report([1, 2, 3, 4].map(long));
    const list = await chat.command(chat.users.lead, "");
    await list.shown("Pick 4");
    const opened = await chat.click(list.page, "Open", chat.users.lead);
    await expect.poll(() => opened.page?.buttons).toHaveLength(13);
    expect(chat.messages()).toHaveLength(1);
  });

  test("a button keeps its option when a run reorders them, and is refused once it has gone", async () => {
    const { chat, report, events } = await start(name);
    const run = (options) => report([{ title: "Colour?", options }]);
    await run(["red", "blue", "green"]);
    const list = await chat.command(chat.users.lead, "");
    await list.shown("Colour?");
    const { page } = list;
    await run(["blue", "red"]);
    await (await chat.click(page, "green", chat.users.lead)).shown(
      "no longer offered",
    );
    await chat.click(page, "red", chat.users.lead);
    expect(await events("finding.answered")).toMatchObject([
      { answer: { choice: "red" } },
    ]);
  });
});
