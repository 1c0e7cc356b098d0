import { expect, test } from "vitest";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { DAY } from "../../src/time/duration.ts";
import { KEY, newFolder, useSealedDesks } from "./rig.ts";

const sealedDesk = useSealedDesks();

async function endOfAudit(desk, query = {}) {
  const lines = [];
  for await (const line of readAudit(desk, query)) lines.push(line);
  const isBroken = lines.at(-2)?.event === "seal_broken";
  return { isBroken, warning: lines.at(-1).warning };
}

/** Spreads the ten events over as many weeks, and seals each on its own. */
async function weeklyDesk() {
  const made = await sealedDesk();
  const entries = await made.read();
  await made.redis.del("desk:ledger", "desk:seals");
  made.desk.keyStore = new KeyStore(newFolder());
  const timeOf = (week) => Date.now() - (10 - week) * 7 * DAY;
  for (const [week, [, fields]] of entries.entries()) {
    await made.redis.xadd("desk:ledger", `${timeOf(week)}-0`, ...fields);
    await made.seal(made.desk.keyStore);
  }
  return { ...made, timeOf };
}

test("an audit checks the seal of its own period", async () => {
  const { desk, edit, timeOf } = await weeklyDesk();
  const around = (week) => ({
    since: timeOf(week) - DAY,
    until: timeOf(week) + DAY,
  });
  expect(await endOfAudit(desk)).toEqual({ isBroken: false });
  await edit((entries) => entries.splice(5, 1));
  for (const query of [{}, around(5)]) {
    expect(await endOfAudit(desk, query)).toEqual({
      isBroken: true,
      warning: expect.stringContaining("is missing"),
    });
  }
  for (const query of [around(2), around(8)])
    expect(await endOfAudit(desk, query)).toEqual({ isBroken: false });
});

test("with no key an audit says that it could not check, and seals by another key do not pass", async () => {
  const { desk } = await sealedDesk();
  const warning = expect.stringContaining("sealed with the key");
  desk.keyStore = new KeyStore(newFolder());
  expect(await endOfAudit(desk)).toEqual({ isBroken: false, warning });
  desk.keyStore = new KeyStore(newFolder(), KEY);
  expect(await endOfAudit(desk)).toEqual({ isBroken: true, warning });
});
