import { expect, test } from "vitest";
import { statusOf } from "../../src/findings/finding.ts";
import { additionInput } from "../../src/findings/report.ts";
import { verify } from "../../src/ledger/replay/verify.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { actOnMany } from "../../src/operations/desk/act-on-many.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { inSlack, START, useDesks } from "../support/desk.ts";

const useDesk = useDesks();

const STAGING = {
  key: "confirm",
  title: "Drop the STAGING database?",
  detail: "It has 3 tables.",
  options: ["yes", "no"],
};
const REWORDINGS = [
  { title: "Drop the PRODUCTION database?" },
  { detail: "It has 300 tables." },
  { url: "https://db.example/production" },
  { options: ["yes", "no", "back it up first"] },
];

async function start() {
  const made = await useDesk();
  const { desk, agent, click } = made;
  return {
    ...made,
    post: (words = {}) =>
      addFinding(
        desk,
        agent,
        "audit",
        additionInput.parse({ ...STAGING, ...words }),
      ),
    run: async (words = {}) =>
      (await made.report([{ ...STAGING, ...words }])).ids[0],
    sayYes: (id, round?) =>
      click("lead", id, "resolve", { choice: "yes", round }),
    read: (id) => desk.ledger.get(findings, id),
    status: async (id) => statusOf(await desk.ledger.get(findings, id), START),
    rows: async () => (await deskOf(desk, "lead")).items,
  };
}

test.each(REWORDINGS)(
  "a key does not carry an answer over to %j",
  async (words) => {
    const { desk, post, sayYes } = await start();
    await sayYes((await post()).id);
    expect((await post({ severity: "P2" })).answer.choice).toBe("yes");
    const next = await post(words);
    expect(next.answer).toBeUndefined();
    await sayYes(next.id);
    expect(await post(words)).toMatchObject({
      id: next.id,
      answer: { choice: "yes" },
    });
    expect((await post()).answer).toBeUndefined();
    expect((await verify(desk.ledger)).differences).toEqual([]);
  },
);

test("whoever waits for the old words does not get the answer to the new", async () => {
  const { post, sayYes, read, rows } = await start();
  const old = await post();
  const next = await post(REWORDINGS[0]);
  expect((await rows()).map(({ id }) => id)).toEqual([next.id]);
  await expect(sayYes(old.id)).rejects.toThrow("no longer asked");
  await sayYes(next.id);
  expect(await read(old.id)).toEqual({ ...old, present: false });
});

test("a drop of the old words does not hide the new", async () => {
  const { post, click, rows } = await start();
  await click("lead", (await post()).id, "drop");
  await post(REWORDINGS[0]);
  expect(await rows()).toMatchObject([REWORDINGS[0]]);
});

test("a run keeps a posted question in the same words, and replaces it once in others", async () => {
  const { desk, post, run, events, rows } = await start();
  await post(REWORDINGS[1]);
  const { id } = await post();
  expect(await run()).toBe(id);
  const next = await run(REWORDINGS[0]);
  expect(next).not.toBe(id);
  expect(await run(REWORDINGS[0])).toBe(next);
  expect(await rows()).toHaveLength(1);
  expect(await events("finding.left")).toHaveLength(2);
  expect((await verify(desk.ledger)).differences).toEqual([]);
});

test.each(REWORDINGS)(
  "a run's question loses its answer, and its old buttons, with %j",
  async (words) => {
    const { desk, run, sayYes, rows } = await start();
    const id = await run();
    await sayYes(id, 1);
    await run(words);
    const [row] = await rows();
    expect(row).toMatchObject({ id, status: "open", choice: undefined });
    await expect(sayYes(id, 2)).rejects.toThrow("its words have changed");
    expect((await sayYes(id, row.round)).item.choice).toBe("yes");
    await expect(sayYes(id, 1)).rejects.toThrow("its words have changed");
    expect((await verify(desk.ledger)).differences).toEqual([]);
  },
);

test("an answer goes when its option does", async () => {
  const { run, sayYes, status } = await start();
  const id = await run();
  await sayYes(id);
  await run({ options: ["no"] });
  expect(await status(id)).toBe("open");
});

test("a dropped question stays away while its detail moves, and returns with another title", async () => {
  const { run, click, status } = await start();
  const id = await run();
  await click("lead", id, "drop");
  await run(REWORDINGS[1]);
  expect(await status(id)).toBe("dropped");
  await run(REWORDINGS[0]);
  expect(await status(id)).toBe("open");
});

test("the note on a finding does not answer the question that it becomes", async () => {
  const { run, post, click } = await start();
  const plain = { options: [] };
  await click("lead", await run(plain), "resolve", { reason: "Seen" });
  expect((await post({ ...plain, at_once: true })).answer).toBeUndefined();
});

test("an ordinary finding keeps its answer in any words, and its buttons while only counts and details move", async () => {
  const { run, click, status } = await start();
  const report = (title, detail?) => run({ title, detail, options: [] });
  const id = await report("9 tests fail", "run 1");
  await report("1,200 tests fail", "another run");
  await click("lead", id, "resolve", { round: 1 });
  await report("The build is broken");
  expect(await status(id)).toBe("resolved");
  await expect(click("lead", id, "drop", { round: 2 })).rejects.toThrow(
    'it now reads "The build is broken"',
  );
});

test("the note for several findings answers no question among them", async () => {
  const { desk, report, status } = await start();
  const { ids } = await report([STAGING, { title: "Old key" }]);
  const deed = { action: "resolve", reason: "Done", ids };
  const [question] = await actOnMany(desk, inSlack("lead"), deed);
  expect(question.refusal.message).toContain("Answer it by itself");
  expect(await Promise.all(ids.map(status))).toEqual(["open", "resolved"]);
});

test.each([{ for: ["cfo"] }, { workspace: { root: "/home/dev/blog" } }])(
  "a key does not carry an answer over to a question with %j",
  async (elsewhere) => {
    const { post, sayYes } = await start();
    const asked = { for: ["lead"], workspace: { root: "/home/dev/shop" } };
    await sayYes((await post(asked)).id);
    expect((await post(asked)).answer.choice).toBe("yes");
    expect((await post({ ...asked, ...elsewhere })).answer).toBeUndefined();
  },
);
