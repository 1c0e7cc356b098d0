import { expect, test } from "vitest";
import { durabilityOf } from "../../src/ledger/durability/check.ts";

const OWN = {
  isManaged: false,
  hasAppendOnlyFile: true,
  appendfsync: "always",
  evictionPolicy: "noeviction",
  replicas: 0,
  allowsWait: true,
};
const MANAGED = {
  ...OWN,
  isManaged: true,
  hasAppendOnlyFile: false,
  appendfsync: undefined,
};

test.each([
  ["syncs every write", OWN, /restart loses nothing\.$/],
  [
    "is managed, with a replica",
    { ...MANAGED, replicas: 1 },
    /failover loses none.*restart of all its servers loses.*notices/,
  ],
])("a Redis that %s needs no change", (_, setUp, promise) => {
  expect(durabilityOf(setUp, "ledger")).toEqual({
    promise: expect.stringMatching(promise),
  });
});

test.each([
  [
    "syncs once a second",
    { ...OWN, appendfsync: "everysec" },
    /power cut/,
    /^Set appendfsync always\.$/,
  ],
  [
    "has replicas and no file",
    { ...OWN, hasAppendOnlyFile: false, replicas: 2 },
    /its 2 replicas/,
    /^Set appendonly yes/,
  ],
  [
    "is managed and alone",
    MANAGED,
    /no replica.*restart loses.*P0/,
    /^In the provider's settings, add a replica/,
  ],
  [
    "hides appendfsync",
    { ...MANAGED, hasAppendOnlyFile: true },
    /hides how often/,
    /^In the provider's/,
  ],
  [
    "has fewer replicas than DESK_REPLICAS",
    { ...OWN, replicas: 1, waitFor: 2 },
    /nothing is released/,
    /lower DESK_REPLICAS/,
  ],
  [
    "forbids WAIT",
    { ...MANAGED, replicas: 1, allowsWait: false },
    /nothing can be confirmed/,
    /^Allow WAIT/,
  ],
  [
    "evicts",
    { ...MANAGED, replicas: 1, evictionPolicy: "volatile-lru" },
    /^When full.*volatile-lru/,
    /^Set maxmemory-policy noeviction in the provider's/,
  ],
])(
  "a Redis that %s gets advice that can be followed",
  (_, setUp, promise, fix) => {
    expect(durabilityOf(setUp, "ledger")).toEqual({
      promise: expect.stringMatching(promise),
      fix: expect.stringMatching(fix),
    });
  },
);

test.each([0, 1])(
  "with DESK_REPLICAS=%i of two, a failover is not called safe",
  (waitFor) => {
    const { promise } = durabilityOf(
      { ...OWN, replicas: 2, waitFor },
      "ledger",
    );
    expect(promise).toMatch(/failover.* may lose/);
  },
);

test("the queue's Redis is not given the ledger's promises", () => {
  const { promise } = durabilityOf({ ...MANAGED, replicas: 1 }, "queue");
  expect(promise).toMatch(/^A failover may lose.*Jobs and decisions/);
});
