import { expect, test } from "vitest";
import { STREAM_KEY } from "../../src/ledger/views/table.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { readLog } from "../../src/operations/oversight/log.ts";
import { DAY } from "../../src/time/duration.ts";
import { MAIL, START, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

async function all(lines) {
  const read = [];
  for await (const line of lines) read.push(line);
  return read;
}

/** Adds enough events to put those before and after on different pages. They make no rows. */
async function pad(redis, at, id = "*") {
  const source = "x".repeat(5000);
  const event = JSON.stringify({ type: "source.claimed", at, source });
  for (let n = 0; n < 200; n++)
    await redis.xadd(STREAM_KEY, id, "v", 2, "event", event);
}

async function used({ ask, click }) {
  const { execution_id: id } = await ask();
  await click("lead", id);
  await ask();
  return id;
}

const outcomesOf = (rows, id) =>
  rows
    .filter((row) => row.id === id)
    .map(({ event, outcome, args }) => [event, outcome, args]);

const LIFE = ["held", "voted", "approved", "used", "failed"].map((event) => [
  event,
  "failed",
  MAIL.args,
]);

test("an outcome that came long after the period is in every row", async () => {
  const made = await freshDesk();
  const { desk, agent, redis, pass, clock } = made;
  const id = await used(made);
  pass(40 * DAY);
  await pad(redis, clock.now);
  await reportOutcome(desk, agent, id, { ok: false });
  expect(outcomesOf(await all(readAudit(desk, {})), id)).toEqual(LIFE);
  const [call] = await all(readLog(desk, { until: START }));
  expect(call).toMatchObject({ id, status: "failed" });
});

test("a denial that was undone much later no longer shows as one", async () => {
  const { desk, ask, click, redis } = await freshDesk();
  const { execution_id: id } = await ask();
  await click("lead", id, "deny");
  await pad(redis, START);
  await click("lead", id, "undo");
  expect((await all(readLog(desk, {})))[0].status).toBe("pending");
});

test("a ledger that has lost an event still has an audit", async () => {
  const made = await freshDesk();
  const { desk, redis } = made;
  const id = await used(made);
  const entries = await all(desk.ledger.entries());
  await redis.xdel(
    STREAM_KEY,
    entries.find(({ event }) => event.type === "hold.approved").id,
  );
  const rows = outcomesOf(await all(readAudit(desk, {})), id);
  expect(rows.map(([event]) => event)).toEqual(["held", "voted", "used"]);
});

test("reading stops once both clocks are past the period, and the log ends where the ledger does", async () => {
  const { desk, ask, redis } = await freshDesk();
  await ask();
  const later = Math.max(Date.now(), START) + 2 * DAY;
  await pad(redis, later, `${later}-*`);
  await redis.xadd(STREAM_KEY, "*", "v", 2, "event", "unreadable");
  await pad(redis, later);
  const { id: last } = await desk.ledger.last();
  expect(await all(readLog(desk, { until: START }))).toMatchObject([
    { verdict: "ask" },
    { end: `${last} 0-0` },
  ]);
  await expect(all(readLog(desk, {}))).rejects.toThrow(/cannot be replayed/);
});

test("a clock that was ahead for a while hides nothing that came after", async () => {
  const { desk, ask, redis, clock } = await freshDesk();
  await pad(redis, Date.now() + 400 * DAY);
  clock.now = Date.now();
  await ask();
  const [call] = await all(readLog(desk, { until: clock.now }));
  expect(call.verdict).toBe("ask");
});
