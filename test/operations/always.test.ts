// "Always" and grants from before there were targets, through the operations.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { offerJson } from "../../adapters/http/grant-shapes.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import {
  endLapsedGrants,
  listGrants,
} from "../../src/operations/oversight/grants.ts";
import { scratch } from "../adapters/agent/bin.ts";
import { LEAD, useGates } from "../gate/rig.ts";
import { inSlack } from "../support/desk.ts";

const useGate = useGates();
const RULES =
  '[{ match: "*", action: require_approval, approvers: [finance], grant: { up_to: 8h } }]';
const mail = (to, body = "Hi") => ({
  connector: "gmail",
  action: "send",
  args: { to, body },
});

async function start() {
  const gate = await useGate(RULES);
  const path = gate.keepPolicyIn(scratch());
  const id = await gate.hold(mail("ana"));
  const read = async (who) =>
    offerJson((await readHold(gate.desk, inSlack(who), id)).offered);
  const { offer } = await read("lead");
  const always = (who, more = {}) =>
    gate.click(who, id, "approve", { always: true, offer, ...more });
  return { ...gate, path, read, always };
}

test("only a manager is shown the rule, and only a manager who read it can add it", async () => {
  const { path, read, always, agent, status } = await start();
  const before = readFileSync(path, "utf8");
  expect((await read("cfo")).always).toBeUndefined();
  await expect(always("cfo")).rejects.toThrow("only a manager");
  await expect(always(agent)).rejects.toMatchObject({ code: "forbidden" });
  await expect(always("lead", { offer: null })).rejects.toThrow("needs offer");
  await expect(always("lead", { offer: "a-0-0" })).rejects.toThrow("changed");
  expect(readFileSync(path, "utf8")).toBe(before);
  expect(await status(mail("ana"))).toBe("pending_approval");

  const shown = (await read("lead")).always;
  expect((await always("lead")).always).toEqual(shown);
  expect(await status(mail("ana"))).toBe("approved");
  expect(await status(mail("ana", "Bye"))).toBe("allowed");
  expect(await status(mail("ben"))).toBe("pending_approval");
  await expect(always("lead")).rejects.toThrow();
  expect(readFileSync(path, "utf8").match(/- tool/g)).toHaveLength(1);
});

test.each([
  ["is gone", (path) => rmSync(path)],
  ["is being edited", (path) => writeFileSync(path, "policies: [")],
])("if the policy file %s, nothing is approved", async (_, spoil) => {
  const { path, always, status } = await start();
  spoil(path);
  await expect(always("lead")).rejects.toThrow(
    /cannot be added to policy.yaml.*Nothing was approved/s,
  );
  expect(await status(mail("ana"))).toBe("pending_approval");
});

const note = { connector: "crm", action: "note", args: { text: "a" } };

test.each([
  ["names no target stays", note, []],
  ["names a recipient ends", mail("ana"), ["upgrade"]],
  [
    "is a command ends",
    { ...note, args: { command: "git push" } },
    ["upgrade"],
  ],
])("an earlier release's grant whose call %s", async (_, call, causes) => {
  const { desk, grant, events } = await useGate(RULES);
  const made = await grant(call);
  const { target: _target, ...offer } = made.offer;
  const old = { ...made, id: "g_old", offer };
  await desk.ledger.transact(async (tx) =>
    tx.emit({ type: "grant.made", at: desk.now(), id: old.id, grant: old }),
  );
  await endLapsedGrants(desk);
  const ended = await events("grant.ended");
  expect(ended.map(({ cause }) => cause)).toEqual(causes);
  expect(await listGrants(desk, LEAD)).toHaveLength(2 - causes.length);
});
