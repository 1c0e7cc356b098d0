import { expect, test, vi } from "vitest";
import { CallRefused, DeskClient } from "../../../adapters/agent/index.ts";
import { realDesk } from "./real-desk.ts";

const desk = realDesk("policy: { default_mode: risk }");
const REFUND = { connector: "stripe", action: "create_refund" };

async function refunds(
  options = {},
  tool = vi.fn(async ({ amount }) => `refunded ${amount}`),
) {
  const agent = await desk.agent();
  const refund = new DeskClient(agent).guard({ ...REFUND, ...options }, tool);
  return {
    agent,
    tool,
    refund: (...given) => refund(...given).catch((error) => error),
  };
}

test("an allowed call just runs", async () => {
  const { refund } = await refunds({ action: "quote_fee", risk: "read" });
  expect(await refund({ amount: 5 })).toBe("refunded 5");
});

test("three identical calls wait on one approval, and one of them runs", async () => {
  const onPending = vi.fn();
  const { agent, tool, refund } = await refunds({ onPending });
  const results = Promise.all([1, 2, 3].map(() => refund({ amount: 5 })));
  await expect.poll(() => onPending).toHaveBeenCalledTimes(3);
  const id = await agent.held();
  expect(tool).not.toHaveBeenCalled();
  await desk.decide(id, "approve");
  const endings = (await results).map((result) => result.status ?? result);
  expect(endings.sort()).toEqual([
    "already_used",
    "already_used",
    "refunded 5",
  ]);
  expect(await agent.status(id)).toBe("succeeded");
  expect((await refund({ amount: 5 })).status).toBe("already_used");
});

test("with `again`, the same call asks afresh", async () => {
  const { agent, refund } = await refunds({ again: true, wait: 0 });
  await refund({ amount: 5 });
  await desk.decide(await agent.held(), "approve");
  expect(await refund({ amount: 5 })).toBe("refunded 5");
  expect((await refund({ amount: 5 })).status).toBe("pending_approval");
});

test("a denial is a typed error with the person's reason", async () => {
  const { agent, tool, refund } = await refunds();
  const result = refund({ amount: 5 });
  await desk.decide(await agent.held(), "deny", "Wrong customer");
  expect(await result).toBeInstanceOf(CallRefused);
  expect(await result).toMatchObject({
    status: "denied",
    reason: "Wrong customer",
  });
  expect(tool).not.toHaveBeenCalled();
});

test("a tool's own error is passed on and reported", async () => {
  const fault = new Error("Card declined");
  const { agent, refund } = await refunds({}, vi.fn().mockRejectedValue(fault));
  const result = refund({ amount: 5 });
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect(await result).toBe(fault);
  expect(await agent.status(id)).toBe("failed");
});

test.each([
  ["the second argument", (abortSignal) => [{ abortSignal }]],
  ["the third argument", (signal) => [{ context: {} }, { signal }]],
  ["an argument of its own", (signal) => [undefined, "id", signal]],
  ["a field of the context", (signal) => [{ mcpReq: { signal } }]],
])("an abort signal in %s cancels the hold", async (_, around) => {
  const { agent, tool, refund } = await refunds();
  const stop = new AbortController();
  const result = refund({ amount: 5 }, ...around(stop.signal));
  const id = await agent.held();
  stop.abort();
  expect((await result).name).toBe("AbortError");
  expect(await agent.status(id)).toBe("cancelled");
  expect(tool).not.toHaveBeenCalled();
});

test("a severity that is not known becomes a process warning", async () => {
  const client = new DeskClient(await desk.agent());
  const warned = new Promise((resolve) => process.once("warning", resolve));
  await client.add("scanner", { title: "A", severity: "spicy" });
  expect((await warned).message).toContain('Unknown severity "spicy"');
  await client.report("scanner", []);
});

test("an approver's note arrives before the function runs", async () => {
  const onApproved = vi.fn();
  const { agent, tool, refund } = await refunds({ onApproved });
  const result = refund({ amount: 5 }, "call-1");
  await desk.decide(await agent.held(), "approve", "Tell them it takes a week");
  expect(await result).toBe("refunded 5");
  expect(onApproved).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({
      decided_by: "lead",
      reason: "Tell them it takes a week",
    }),
    { amount: 5 },
    "call-1",
  );
  expect(onApproved).toHaveBeenCalledBefore(tool);
});

test("a caller that leaves just after the approval does not act", async () => {
  const stop = new AbortController();
  const { agent, tool, refund } = await refunds({
    onApproved: () => stop.abort(),
  });
  const result = refund({ amount: 5 }, {}, { signal: stop.signal });
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect((await result).name).toBe("AbortError");
  expect(await agent.status(id)).toBe("failed");
  expect(tool).not.toHaveBeenCalled();
});

test("findings are reported, added, read back and cleared", async () => {
  const client = new DeskClient(await desk.agent());
  const titles = async () =>
    (await client.findings("audit")).map(({ title }) => title).sort();
  await client.report(
    "audit",
    [{ title: "A", severity: "P1", for: ["lead"] }],
    { ranAt: new Date() },
  );
  await client.add("audit", { title: "B" });
  expect(await titles()).toEqual(["A", "B"]);
  await expect(client.report("audit", [{}])).rejects.toThrow(/title/);
  await client.report("audit", []);
  expect(await titles()).toEqual([]);
});
