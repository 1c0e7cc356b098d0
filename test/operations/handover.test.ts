import { describe, expect, test } from "vitest";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { revokeGrant } from "../../src/operations/oversight/grants.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { inSlack, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const WRITE = { connector: "files", action: "write", args: { path: "a" } };
const HOOK = {
  ...WRITE,
  workspace: { root: "/app" },
  again: true,
  hands_over: true,
};
const PROXY = { ...WRITE, risk: "destructive", takes_over: true };
const LIMITED =
  "{ match: files.write, action: always_run, limit: { calls: 1, per: 1d } }";
const GRANTING =
  "{ match: files.write, action: require_approval, grant: { up_to: 8h } }";
const DESTRUCTIVE =
  "{ match: files.write, conditions: [{ effect: [destroy] }], action: require_approval }";

async function approvedAtHook(options?, body = HOOK, more = {}) {
  const desk = await makeDesk(options);
  const { execution_id: id } = await desk.ask(body, { key: "hook" });
  await desk.click("lead", id, "approve", more);
  expect((await desk.ask(body, { key: "hook" })).status).toBe("approved");
  const proxy = async (key, changes = {}, as = desk.agent) =>
    (await desk.ask({ ...PROXY, ...changes }, { key, as })).status;
  return { ...desk, id, proxy };
}

test("of many proxies that race for the hook's yes, one gets it", async () => {
  const { proxy, ask } = await approvedAtHook();
  const keys = ["a", "b", "c", "d"];
  const got = await Promise.all(keys.map((key) => proxy(key)));
  expect(got.filter((status) => status === "approved")).toHaveLength(1);
  expect(await proxy(keys[got.indexOf("approved")])).toBe("approved");
  await ask(HOOK, { key: "hook" });
  expect(await proxy("e")).toBe("pending_approval");
});

test("the call makes one card", async () => {
  const { proxy, events } = await approvedAtHook();
  expect(await proxy("a")).toBe("approved");
  expect(await events("hold.opened")).toHaveLength(1);
});

test("another call, account, agent or kind of caller gets nothing", async () => {
  const { proxy, tokenOf } = await approvedAtHook();
  const other = await tokenOf({ kind: "agent", name: "other" });
  expect([
    await proxy("a", { args: { path: "b" } }),
    await proxy("b", { account: "prod" }),
    await proxy("c", {}, other),
    await proxy("d", { takes_over: false }),
    await proxy(undefined),
  ]).toEqual(Array(5).fill("pending_approval"));
});

test.each([
  ["it has run", (it) => reportOutcome(it.desk, it.agent, it.id, { ok: true })],
  ["five minutes", (it) => it.pass(5 * MINUTE)],
  [
    "a rule that needs more people",
    (it) =>
      it.rewrite({
        policy:
          "policies: [{ match: files.write, action: require_approval, approvers: [finance], quorum: 2 }]",
      }),
  ],
  [
    "a block",
    (it) =>
      it.rewrite({
        policy: "policies: [{ match: files.write, action: block }]",
      }),
  ],
])("nothing is handed over after %s", async (_, happen) => {
  const desk = await approvedAtHook();
  await happen(desk);
  expect(await desk.proxy("a")).toMatch(/pending_approval|blocked/);
});

test("after an edit, only the edited call is handed over", async () => {
  const { proxy } = await approvedAtHook(
    {
      policy:
        "policies: [{ match: files.write, action: require_approval, editable: [path] }]",
    },
    { ...HOOK, accepts_edits: true },
    { args: { path: "b" } },
  );
  expect(await proxy("a")).toBe("pending_approval");
  expect(await proxy("b", { args: { path: "b" } })).toBe("approved");
});

const statusAt = async (desk, body, key) =>
  (await desk.ask(body, { key })).status;
const withPath = (body, path) => ({ ...body, args: { path } });

test("a limit that both gates meet is charged once", async () => {
  const desk = await makeDesk({ policy: `policies: [${LIMITED}]` });
  expect(await statusAt(desk, HOOK, "hook")).toBe("allowed");
  expect(await statusAt(desk, PROXY, "proxy")).toBe("allowed");
  expect(await desk.events("limit.spent")).toHaveLength(1);

  const { execution_id: id } = await desk.ask(HOOK, { key: "over" });
  await desk.click("lead", id);
  expect(await statusAt(desk, HOOK, "over")).toBe("approved");
  expect(await statusAt(desk, PROXY, "second")).toBe("approved");
});

test("a limit that only the proxy meets is charged, and holds", async () => {
  const policy = `policies:
  - { match: files.write, conditions: [{ arg: path, place: [workspace] }], action: always_run, limit: { calls: 8, per: 1d } }
  - { match: files.write, action: always_run, limit: { calls: 1, per: 1d } }`;
  const desk = await makeDesk({ policy });
  const statuses = [];
  for (const path of ["a", "b"]) {
    expect(await statusAt(desk, withPath(HOOK, path), "hook")).toBe("allowed");
    statuses.push(await statusAt(desk, withPath(PROXY, path), "proxy"));
  }
  expect(statuses).toEqual(["allowed", "pending_approval"]);
});

describe.each(["ran under it", "was released by it"])(
  "a grant, where the hook's call %s,",
  (how) => {
    async function granted(policy = `policies: [${GRANTING}]`) {
      const desk = await makeDesk({ policy });
      const { execution_id: id } = await desk.ask(withPath(HOOK, "first"));
      if (how === "was released by it") await desk.ask(HOOK, { key: "hook" });
      const { grant } = await desk.click("lead", id, "approve", {
        grant: "1h",
      });
      expect(await statusAt(desk, HOOK, "hook")).toMatch(/allowed|approved/);
      return { ...desk, grant };
    }

    test("is handed over", async () => {
      expect(await statusAt(await granted(), PROXY, "a")).toMatch(
        /allowed|approved/,
      );
    });

    test("is not once it is revoked", async () => {
      const desk = await granted();
      await revokeGrant(desk.desk, inSlack("lead"), desk.grant.id);
      expect(await statusAt(desk, PROXY, "a")).toBe("pending_approval");
    });

    test.each([
      `${DESTRUCTIVE}\n  - ${GRANTING}`,
      `${GRANTING}\n  - ${DESTRUCTIVE}`,
    ])("is not past a rule that only the proxy meets (%#)", async (rules) => {
      const desk = await granted(`policies:\n  - ${rules}`);
      expect(await statusAt(desk, PROXY, "a")).toBe("pending_approval");
    });
  },
);

test.each([
  [
    "a person's",
    "policies: [{ match: files.write, action: require_approval }]",
  ],
  ["a limit's", `policies: [${LIMITED}]`],
])(
  "%s yes is not handed over once the hook has been told no",
  async (_, policy) => {
    const desk = await makeDesk({ policy });
    const first = await desk.ask(HOOK, { key: "hook" });
    if (first.status !== "allowed")
      await desk.click("lead", first.execution_id);
    expect(await statusAt(desk, HOOK, "hook")).toMatch(/allowed|approved/);
    desk.rewrite({
      policy: "policies: [{ match: files.write, action: block }]",
    });
    expect(await statusAt(desk, HOOK, "hook")).toBe("blocked");
    desk.rewrite({ policy });
    expect(await statusAt(desk, PROXY, "a")).toBe("pending_approval");
  },
);
