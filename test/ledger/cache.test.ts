import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { cachedView } from "../../src/ledger/views/cache.ts";
import { holds } from "../../src/ledger/views/views.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test("a cache is kept while it is read, and dropped after an hour without a read", async () => {
  const { desk, ask } = await freshDesk();
  const id = (await ask()).execution_id;
  const ids = vi.fn(async () => [id]);
  const read = cachedView({ view: holds, ids, keep: (hold) => hold.id });
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());

  const loads = [];
  for (const minutes of [0, 59, 59, 61]) {
    now += minutes * MINUTE;
    // lru-cache reads the clock at most once a millisecond.
    await sleep(5);
    expect([...(await read(desk.ledger)).keys()]).toEqual([id]);
    loads.push(ids.mock.calls.length);
  }
  expect(loads).toEqual([1, 1, 1, 2]);
});
