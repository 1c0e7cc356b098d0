import { expect, test } from "vitest";
import {
  absentProcesses,
  heartbeatWrites,
} from "../../src/ledger/durability/heartbeats.ts";
import {
  MISSING_REPLICA_TIMEOUT_MS,
  nextQuorum,
} from "../../src/ledger/durability/quorum.ts";

const server = (id, now, following, more = {}) => ({
  id,
  now,
  startedAt: 0,
  hasInherited: false,
  replicas: { attached: following, following },
  ...more,
});
const countsOver = (servers, fixed?) => {
  let quorum: ReturnType<typeof nextQuorum> | undefined;
  return servers.map((one) => {
    quorum = nextQuorum(quorum, one, fixed);
    return quorum.count;
  });
};
const LATER = 2 + MISSING_REPLICA_TIMEOUT_MS;

test("a replica that leaves is waited for a while, and the last one for ever", () => {
  const seen = [
    server("a", 1, 2),
    server("a", 2, 1),
    server("a", LATER, 1),
    server("a", LATER + 1, 0),
    server("a", 100 * LATER, 0),
    server("a", 101 * LATER, 3),
  ];
  expect(countsOver(seen)).toEqual([2, 2, 1, 1, 1, 3]);
});

test("a promoted replica waits for the other replicas, and not for itself", () => {
  const promoted = (now) => server("b", now, 0, { hasInherited: true });
  expect(countsOver([server("a", 1, 1), promoted(2)])).toEqual([1, 0]);
  expect(countsOver([server("a", 1, 2), promoted(2), promoted(LATER)])).toEqual(
    [2, 1, 0],
  );
});

test("a primary that restarts still waits, since it may have been replaced meanwhile", () => {
  const restarted = server("b", 2, 0, { hasInherited: true, startedAt: 2 });
  expect(
    countsOver([server("a", 1, 1), restarted, { ...restarted, now: LATER }]),
  ).toEqual([1, 1, 1]);
});

test("a replica that lags from the start is still waited for", () => {
  const replicas = { attached: 1, following: 0 };
  expect(countsOver([server("a", 1, 0, { replicas })])).toEqual([1]);
});

test("the operator's number stands, and a 0 makes the desk forget that there were replicas", () => {
  expect(countsOver([server("a", 1, 2), server("a", LATER, 0)], 1)).toEqual([
    1, 1,
  ]);
  const had = nextQuorum(undefined, server("a", 1, 2));
  const told = nextQuorum(had, server("a", 2, 0), 0);
  expect(nextQuorum(told, server("a", 3, 0)).count).toBe(0);
});

test("on a new server, only machines that have not checked in are waited for", () => {
  const beats = new Map(
    Object.entries({
      ours: { witness: "one", server: "old", at: 1 },
      killed: { witness: "two", server: "old", at: 1 },
      back: { witness: "two", server: "new", at: 59_000 },
      silent: { witness: "three", server: "new", at: 2 },
      away: { witness: "four", server: "old", at: 1 },
    }),
  );
  const now = server("new", 60_000, 0);
  expect([...absentProcesses(beats, now, "one").keys()]).toEqual(["away"]);
  const removed = heartbeatWrites(beats, now, "one", "this process")
    .filter(([, , , json]) => json === "")
    .map(([, , process]) => process);
  expect(removed).toEqual(["ours", "killed", "silent"]);
});
