// What every framework's adapter must do. `agentWith(options, refund)` gives a function that has a
// scripted model call the tool `refund`, and resolves with what that model was told.
import { expect, test } from "vitest";
import { DeskClient } from "../../../../adapters/agent/index.ts";
import { servedDesk } from "../served-desk.ts";
import { ALLOWED, APPROVED, stubDesk } from "../stub-desk.ts";

const POLICY = `policy: { default_mode: risk }
policies:
  - match: stripe.refund
    action: require_approval
    editable: [amount]
    grant: { up_to: 8h }
`;

/** `shapes` has the framework's other kinds of result: a name, the result, and more of the tool's definition. */
export function frameworkContract(agentWith, shapes = []) {
  const desk = servedDesk(POLICY);

  async function started(more = {}) {
    const agent = await desk.agent();
    const ran = [];
    const options = {
      desk: new DeskClient(agent),
      connector: "stripe",
      ...more,
    };
    const turn = agentWith(options, async ({ amount }) => {
      if (amount === 13) throw new Error("Card declined");
      ran.push(amount);
      return `refunded ${amount}`;
    });
    const approve = async (fields = {}) => {
      const id = await agent.held();
      const { status } = await desk.lead.post(`/v1/items/${id}/actions`, {
        action: "approve",
        ...fields,
      });
      expect(status).toBe(200);
      return id;
    };
    return { agent, ran, turn, approve };
  }

  test("a denial reaches the model with its reason", async () => {
    const { agent, ran, turn } = await started();
    const told = turn({ id: "call_1", amount: 5 });
    const id = await agent.held();
    await desk.decide(id, "deny", "Wrong customer");
    expect(await told).toContain("Denied by lead: Wrong customer");
    expect(ran).toEqual([]);
  });

  test("an edited call runs as edited, and the model is told", async () => {
    const { agent, ran, turn, approve } = await started({
      accepts_edits: true,
    });
    const told = turn({ id: "call_1", amount: 840 });
    const id = await approve({ args: { amount: 90 } });
    expect(await told).toContain("amount from 840 to 90");
    expect([ran, await agent.status(id)]).toEqual([[90], "succeeded"]);
  });

  test("an approver's note reaches the model", async () => {
    const { turn, approve } = await started();
    const told = turn({ id: "call_1", amount: 5 });
    await approve({ reason: "Only this once" });
    expect(await told).toContain("Only this once");
  });

  test.each([
    ["a number", () => 4711],
    ["a list", () => [4711]],
    ["an object", () => ({ receipt: 4711 })],
    ...shapes,
  ])("the model is told of an edit beside %s", async (_, make, more = {}) => {
    const edits = [{ path: "amount", before: 840, after: 90 }];
    const { url } = await stubDesk(() => [200, { ...APPROVED[1], edits }]);
    const desk = new DeskClient({ url, token: "any" });
    const options = { desk, connector: "stripe", accepts_edits: true };
    const turn = agentWith(options, make, more);
    const told = await turn({ id: "call_1", amount: 840 });
    expect(told).toContain("amount from 840 to 90");
    expect(told).toContain("4711");
  });

  test("a tool's own error is recorded, and the run goes on", async () => {
    const { agent, turn, approve } = await started();
    const told = turn({ id: "call_1", amount: 13 });
    const id = await approve();
    expect(await told).toEqual(expect.any(String));
    expect(await agent.status(id)).toBe("failed");
  });

  test("an abort withdraws the hold", async () => {
    const { agent, ran, turn } = await started();
    const stop = new AbortController();
    const told = turn({ id: "call_1", amount: 5 }, stop.signal).catch(String);
    const id = await agent.held();
    stop.abort();
    await told;
    await expect.poll(() => agent.status(id)).toBe("cancelled");
    expect(ran).toEqual([]);
  });

  test("a replay does not run twice, even under a grant, though a new call does", async () => {
    const { ran, turn, approve } = await started();
    const first = turn({ id: "call_1", amount: 5 });
    await approve({ grant: "8h" });
    await first;
    await turn({ id: "call_2", amount: 6 });
    expect(await turn({ id: "call_1", amount: 5 })).toContain("Already used");
    expect(await turn({ id: "call_2", amount: 6 })).toContain("Already used");
    await turn({ id: "call_3", amount: 6 });
    expect(ran).toEqual([5, 6, 6]);
  });

  test("the explanation may be a function of the arguments", async () => {
    const stub = await stubDesk(() => ALLOWED);
    const { ran, turn } = await started({
      desk: new DeskClient({ url: stub.url, token: "any" }),
      approval_context: ({ amount }) => `They paid ${amount} twice`,
    });
    await turn({ id: "call_1", amount: 5 });
    expect(stub.requests[0].body.approval_context).toBe("They paid 5 twice");
    expect(ran).toEqual([5]);
  });

  test("with no verdict the tool does not run, and the model hears why", async () => {
    const { url } = await stubDesk(() => [503, {}]);
    const { ran, turn } = await started({
      desk: new DeskClient({ url, token: "any" }),
    });
    expect(await turn({ id: "call_1", amount: 5 })).toContain(
      "The call was not run",
    );
    expect(ran).toEqual([]);
  });
}
