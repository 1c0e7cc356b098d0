import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { verify } from "../../src/ledger/replay/verify.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { sealNow } from "../../src/ledger/seal/sealer.ts";
import { openFaults } from "../../src/operations/findings/faults.ts";
import { MAIL, useDesks } from "../support/desk.ts";

export const LEDGER = "desk:ledger";
export const SEALS = "desk:seals";
export const KEY = "a key that two machines have in common";

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "desk-seal-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns a function that makes a desk with a token and nine holds: ten events under three seals. */
export function useSealedDesks() {
  const freshDesk = useDesks();
  return async (secret?) => {
    const made = await freshDesk();
    const { desk, redis } = made;
    const keyStore = new KeyStore(newFolder(), secret);
    desk.keyStore = keyStore;
    let amount = 100;
    const hold = async (count = 1) => {
      for (let n = 0; n < count; n++)
        await made.ask({ ...MAIL, args: { amount: amount++ } });
    };
    const seal = (by = keyStore) => sealNow(desk.ledger, by);
    for (let n = 0; n < 3; n++) {
      await hold(3);
      await seal();
    }
    const read = (key = LEDGER) => redis.xrange(key, "-", "+");
    /** Writes a stream anew, as an edit of Redis's files would. */
    const edit = async (change, key = LEDGER) => {
      const entries = await read(key);
      change(entries);
      const writing = redis.multi().del(key);
      for (const [id, fields] of entries) writing.xadd(key, id, ...fields);
      await writing.exec();
    };
    return {
      ...made,
      keyStore,
      hold,
      seal,
      read,
      edit,
      ids: (await read()).map(([id]) => id),
      check: async (more?) =>
        (await verify(desk.ledger, { keyStore, ...more })).seal,
      faults: async () =>
        (await openFaults(desk)).map(({ key, report }) => ({ key, ...report })),
      /** Returns a function that puts all of Redis back as it is now. */
      async snapshot() {
        const dumps = await Promise.all(
          (await redis.keys("*")).map(async (key) => [
            key,
            await redis.dumpBuffer(key),
          ]),
        );
        return async () => {
          const restoring = redis.multi().flushall();
          for (const [key, dump] of dumps) restoring.restore(key, 0, dump);
          await restoring.exec();
        };
      },
    };
  };
}

export function raiseAmount([, fields]) {
  fields[3] = fields[3].replace(/"amount":\d+/, '"amount":9000');
}
