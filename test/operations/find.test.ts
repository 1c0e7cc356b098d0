import { expect, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { iso } from "../../src/holds/answer.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { connectDesk, MAIL, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const titlesOn = async (desk, query, person = "lead") =>
  (await deskOf(desk, person, query)).items.map(({ title }) => title);
const heavy = (count) =>
  Array.from({ length: count }, (_, n) => ({
    title: `Production leak ${n}`,
    severity: "P1",
    kind: "irreversible",
  }));

test("a P0 comes first on request, then those who wait, and all keep their scores", async () => {
  const { desk, agent, report, ask, click, clock, pass } = await makeDesk();
  await report([...heavy(30), { title: "Fire", severity: "P0" }]);
  await report([{ title: "In a run?", options: ["a", "b"] }], {
    source: "run",
  });
  const question = additionInput.parse({ title: "Which logo?", at_once: true });
  const asked = await addFinding(desk, agent, "design", question);
  await ask({ ...MAIL, args: { to: "patient" }, risk: "destructive" });
  const expires_at = iso(clock.now + 20 * MINUTE);
  for (let n = 0; n < 6; n++)
    await ask({ ...MAIL, args: { to: `late${n}` }, expires_at });
  const top = { limit: 10, nowFirst: true };
  const [fire, patient, late, leak] = ["Fire", "patient", "late", "leak"].map(
    (word) => expect.stringContaining(word),
  );
  const lates = Array(6).fill(late);
  expect(await titlesOn(desk, top)).toEqual([
    fire,
    patient,
    ...lates,
    "Which logo?",
    leak,
  ]);
  pass(6 * MINUTE);
  expect(await titlesOn(desk, top)).toEqual([
    fire,
    ...lates,
    patient,
    "Which logo?",
    leak,
  ]);

  const { items } = await deskOf(desk, "lead", top);
  const ranked = (await deskOf(desk, "lead", { limit: 50 })).items;
  expect(ranked[0].isNow).toBe(false);
  expect(ranked).toEqual(expect.arrayContaining(items));

  const paged = [];
  for (let offset = 0; offset < 45; offset += 5)
    paged.push(...(await titlesOn(desk, { limit: 5, offset, nowFirst: true })));
  expect([paged.length, new Set(paged).size]).toEqual([40, 40]);

  await click("lead", items[0].id, "ack");
  await click("lead", asked.id, "ack");
  expect((await titlesOn(desk, top)).slice(7)).toEqual([leak, leak, leak]);
});

test("words and filters narrow a desk, and show nobody another's findings", async () => {
  const { desk, report, ask } = await makeDesk();
  await ask();
  await report([
    { title: "Leaked KEY", detail: "in the café repo", severity: "P1" },
    { title: "Key rotation", kind: "due_date" },
    { title: "Key for the cfo", for: ["cfo"] },
  ]);
  await report([{ title: "Which logo?", options: ["a", "b"] }], {
    source: "design",
  });
  const call = expect.stringContaining("gmail.send");
  for (const [query, titles] of [
    [{ q: "key" }, ["Leaked KEY", "Key rotation"]],
    [{ q: "CAFE\u0301 leaked" }, ["Leaked KEY"]],
    [{ q: '"key leaked"' }, []],
    [{ q: "key", severity: "p0, high" }, ["Leaked KEY"]],
    [{ q: "cafe p1" }, ["Leaked KEY"]],
    [{ agent: "supp" }, []],
    [{ agent: "supp", byPrefix: true }, [call]],
    [{ q: "gmail" }, [call]],
    [{ kind: "Calls" }, [call]],
    [{ kind: "question,due_date" }, ["Key rotation", "Which logo?"]],
    [{ agent: "Support" }, [call]],
    [{ source: "design" }, ["Which logo?"]],
  ]) {
    expect(await titlesOn(desk, query), JSON.stringify(query)).toEqual(titles);
  }
  expect(await titlesOn(desk, { q: "key" }, "cfo")).toEqual([
    "Key for the cfo",
  ]);
});

test("a search that fits all pages as the desk does", async () => {
  const { desk, report } = await makeDesk();
  await report(heavy(60).map((one, n) => ({ ...one, severity: `P${n % 4}` })));
  const page = { limit: 7, offset: 14, nowFirst: true };
  expect(await deskOf(desk, "lead", { ...page, q: "leak" })).toEqual(
    await deskOf(desk, "lead", page),
  );
});

test("a search follows what other processes do, a flood and an emptied Redis", async () => {
  const { address, clock, report, click, redis, pass } = await makeDesk();
  const other = await connectDesk(address, { clock });
  const found = (more) => deskOf(other.desk, "lead", { q: "leak", ...more });
  await report(heavy(2));
  const [first, second] = (await found()).items;
  await click("lead", first.id, "drop");
  await click("lead", second.id, "defer", { until: "1h" });
  expect((await found()).total).toBe(0);
  expect((await found({ all: true })).total).toBe(2);
  pass(61 * MINUTE);
  expect((await found()).total).toBe(1);
  await report(heavy(1200), { source: "flood" });
  expect((await found()).total).toBe(1201);
  await redis.flushall();
  expect((await found()).total).toBe(0);
  other.redis.disconnect();
});
