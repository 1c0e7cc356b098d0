import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { realDesk } from "../adapters/agent/real-desk.ts";
import { end, printed } from "../support/redis.mjs";
import { DESK } from "../support/service.mjs";

const desk = realDesk(`
policy: { default_mode: risk }
policies:
  - { match: shop.refund, action: require_approval, editable: [amount, items] }
display:
  - match: shop.refund
    headline: Refund {amount}
    values:
      amount: { as: cents, currency: USD }
      items.price: { as: cents, currency: USD }
`);

let calls = 0;

async function heldRefund() {
  const agent = await desk.service.agent(`shop-${++calls}`);
  const args = { amount: 84000, items: [{ price: 84000 }] };
  const call = {
    connector: "shop",
    action: "refund",
    args,
    accepts_edits: true,
  };
  const ask = async () => (await agent.post("/v1/calls", call)).body;
  return { id: (await ask()).execution_id, ask };
}

const inScript = (id, setting) =>
  desk.service.desk(["approve", id, "--set", setting], {
    env: { DESK_TOKEN: desk.lead.token },
  });

/** Resolves once the command has asked its question. */
async function atTerminal(id, setting) {
  const inTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
  const child = spawn(
    findProgram("python"),
    [...inTerminal, process.execPath, DESK, "approve", id, "--set", setting],
    {
      cwd: desk.service.dir,
      env: { ...desk.service.env, DESK_TOKEN: desk.lead.token },
    },
  );
  onTestFinished(() => end(child, "SIGKILL"));
  const [shown] = await printed(child, /^[\s\S]*\[y\/N\]/);
  async function answer(keys) {
    const rest = [];
    child.stdout.on("data", (chunk) => rest.push(chunk));
    child.stdin.write(keys);
    await once(child, "close");
    return rest.join("");
  }
  return { shown, answer };
}

test.each(["amount=9000", "amount=90USD", "amount=$90.00"])(
  "a script's %s approves ninety dollars, and prints before and after",
  async (setting) => {
    const { id, ask } = await heldRefund();
    expect((await inScript(id, setting)).stderr).toBe(
      "amount: 84000 ($840.00) → 9000 ($90.00)\n",
    );
    expect((await ask()).args.amount).toBe(9000);
  },
);

test.each([
  ["amount=90.00", "name the currency: amount=90.00USD"],
  ["amount=1,234", "is unclear"],
  [
    'items=[{"price":90.00}]',
    "items.0.price is counted in its currency's smallest unit",
  ],
])("a script's %s is refused with the fix", async (setting, words) => {
  const { id, ask } = await heldRefund();
  expect((await inScript(id, setting)).stderr).toContain(words);
  expect((await ask()).status).toBe("pending_approval");
});

test("a terminal shows before and after, and approves only after a yes", async () => {
  const { id, ask } = await heldRefund();
  const { shown, answer } = await atTerminal(id, "amount=90.00");
  expect(shown).toContain("84000 ($840.00) → 9000 ($90.00)");
  expect((await ask()).status).toBe("pending_approval");
  await answer("y\r");
  expect((await ask()).args.amount).toBe(9000);
});

test.each(["\r", "\x03", "\x04"])(
  "at a terminal a whole number keeps the agent's unit, and %j is no",
  async (keys) => {
    const { id, ask } = await heldRefund();
    const { shown, answer } = await atTerminal(id, "amount=90");
    expect(shown).toMatch(/→ 90 \(\$0\.90\)[\s\S]*write amount=90\.00/);
    expect(await answer(keys)).toContain("Nothing was approved");
    expect((await ask()).status).toBe("pending_approval");
  },
);

test("a yes at a terminal does not count once the call has been reopened", async () => {
  const { id, ask } = await heldRefund();
  const { answer } = await atTerminal(id, "amount=9000");
  await desk.decide(id, "deny");
  await desk.decide(id, "undo");
  expect(await answer("y\r")).toContain("before this call was reopened");
  expect((await ask()).status).toBe("pending_approval");
});
