import { describe, expect, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { takeAnswers } from "../../src/operations/findings/collect.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();

describe.each(PLATFORMS)("an answer on %s", (name) => {
  async function asked(question) {
    const rig = await start(name);
    const input = additionInput.parse(question);
    const { id } = await addFinding(rig.desk, rig.agent, "design", input);
    return { ...rig, id };
  }

  test("other words under a key get a card of their own, and the old card and its form answer nothing", async () => {
    const confirm = (name) => ({
      title: `Drop the ${name} database?`,
      key: "confirm",
      options: ["yes", "no"],
    });
    const { chat, desk, agent, events } = await asked(confirm("STAGING"));
    const { lead } = chat.users;
    const old = await chat.message("STAGING");
    const next = additionInput.parse(confirm("PRODUCTION"));
    await addFinding(desk, agent, "design", next);
    await (await chat.click(old, "yes", lead)).shown("no longer asked");
    const form = await (await chat.click(old, "Answer", lead)).opened();
    await (await form.submit("Go on")).shown("no longer asked");
    expect(await events("finding.answered")).toEqual([]);
    expect((await chat.message(/Withdrawn.*STAGING/)).buttons).toEqual([]);
    await chat.click(await chat.message("PRODUCTION"), "no", lead);
    await chat.message(/PRODUCTION[\s\S]*Answered by lead.*no/);
  });

  test("a press in a list is refused once a run has reworded its question", async () => {
    const { chat, report, events } = await start(name);
    const run = (title) => report([{ title, key: "k", options: ["yes"] }]);
    await run("Drop STAGING?");
    const list = await chat.command(chat.users.lead, "");
    await list.shown("STAGING");
    await run("Drop PRODUCTION?");
    await (await chat.click(list.page, "yes", chat.users.lead)).shown(
      /words have changed.*PRODUCTION/,
    );
    expect(await events("finding.answered")).toEqual([]);
  });

  test("Reopen says that the agent has taken the answer", async () => {
    const { chat, desk, agent, click, id } = await asked({
      title: "Which logo?",
      options: ["round"],
    });
    await click("lead", id, "resolve", { choice: "round" });
    const read = await desk.ledger.getMany(findings, [id]);
    await takeAnswers(desk, agent, "design", read);
    const list = await chat.command(chat.users.lead, "all");
    await list.shown("Which logo?");
    await (await chat.click(list.page, "Reopen", chat.users.lead)).shown(
      "has already taken",
    );
  });
});
