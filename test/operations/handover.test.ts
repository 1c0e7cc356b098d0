import { expect, test } from "vitest";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const WRITE = { connector: "files", action: "write", args: { path: "a" } };
const HOOK = {
  ...WRITE,
  workspace: { root: "/app" },
  again: true,
  hands_over: true,
};
const PROXY = { ...WRITE, risk: "destructive", takes_over: true };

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
