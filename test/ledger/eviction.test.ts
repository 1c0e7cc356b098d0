// With a window of one character, every record that can be evicted from memory is, after each event.
import { expect, test } from "vitest";
import { IdSet } from "../../src/ledger/replay/id-set.ts";
import { rebuild, verify } from "../../src/ledger/replay/verify.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { HOUR } from "../../src/time/duration.ts";
import { MAIL, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const EVICTING = { window: 1 };

/** Records that change again after they look finished: a use before its outcome, a scope, a finding. */
async function deskWithPast() {
  const made = await freshDesk();
  const { desk, agent, ask, click, report, pass, redis } = made;
  const earlier = [];
  const keep = async (key) => {
    for (const [id, json] of Object.entries(await redis.hgetall(key)))
      earlier.push([key, id, json]);
  };
  for (let n = 0; n < 2; n++) {
    const { execution_id: id } = await ask();
    await click("lead", id);
    await ask(MAIL, { key: `key-${n}` });
    await report([{ title: "One", detail: `run ${n}` }]);
    pass(HOUR);
    await report([]);
    if (n === 0)
      for (const view of ["holds", "scopes", "findings"])
        await keep(`desk:view:${view}`);
    await reportOutcome(desk, agent, id, { ok: true });
    pass(48 * HOUR);
  }
  await ask({ ...MAIL, args: { to: "open" } });
  const dump = async () => {
    const keys = (await redis.keys("desk:[iv]*")).sort();
    const read = async (key) => {
      if (key.includes(":view:")) return redis.hgetall(key);
      return key.includes(":index:")
        ? redis.zrange(key, 0, "-1", "WITHSCORES")
        : (await redis.smembers(key)).sort();
    };
    return Promise.all(keys.map(async (key) => [key, await read(key)]));
  };
  return { ...made, earlier, dump };
}

test("any one record that is stale, wrong, missing or stray is found and repaired", async () => {
  const { desk, redis, earlier, dump } = await deskWithPast();
  const whole = await dump();
  expect((await verify(desk.ledger, EVICTING)).differences).toEqual([]);
  const damages = [...earlier];
  for (const [key, records] of whole) {
    if (!key.includes(":view:")) continue;
    const [id] = Object.keys(records);
    damages.push([key, id, "{"], [key, id], [key, "stray", records[id]]);
  }
  expect(damages.length).toBeGreaterThan(20);
  for (const [key, id, json] of damages) {
    await (json ? redis.hset(key, id, json) : redis.hdel(key, id));
    const { differences } = await verify(desk.ledger, EVICTING);
    expect(new Set(differences.map((one) => `${one.key} ${one.id}`))).toEqual(
      new Set([`${key} ${id}`]),
    );
    expect((await rebuild(desk.ledger, EVICTING)).differences).toEqual([]);
    expect(await dump()).toEqual(whole);
  }
}, 60_000);

test("every view comes back as it was", async () => {
  const { desk, redis, dump } = await deskWithPast();
  const whole = await dump();
  await redis.del(await redis.keys("desk:[iv]*"));
  expect((await rebuild(desk.ledger, EVICTING)).differences).toEqual([]);
  expect(await dump()).toEqual(whole);
});

test("an evicted record that a running service changes is no difference, and is not repaired", async () => {
  const { desk, agent, ask, click, report, pass } = await deskWithPast();
  const used = [];
  for (let n = 0; n < 30; n++) {
    const call = { ...MAIL, args: { n } };
    used.push((await ask(call)).execution_id);
    await click("lead", used[n]);
    await ask(call);
  }
  let isBusy = true;
  const traffic = (async () => {
    for (const [n, id] of used.entries()) {
      await reportOutcome(desk, agent, id, { ok: true });
      await report(n % 2 ? [] : [{ title: "One" }]);
      pass(1000);
    }
    isBusy = false;
  })();
  while (isBusy) {
    const [found, rebuilt] = await Promise.all([
      verify(desk.ledger, EVICTING),
      rebuild(desk.ledger, EVICTING),
    ]);
    expect([found.differences, rebuilt.mended]).toEqual([[], 0]);
  }
  await traffic;
});

test("a set of ids keeps them all as it grows", () => {
  const set = new IdSet();
  const ids = Array.from({ length: 10_000 }, (_, n) => `c_${n}`);
  const even = ids.filter((_, n) => n % 2 === 0);
  for (const id of even) set.add(id);
  expect(ids.filter((id) => set.has(id))).toEqual(even);
});
