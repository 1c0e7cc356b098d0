import { describe, expect, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();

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
