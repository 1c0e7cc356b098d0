import { deepStrictEqual } from "node:assert";
import { evaluate } from "../dist/src/policy/evaluate.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { ours, PEERS } from "./peers/engines.mjs";
import { figure, inTurn, report } from "./rig/measure.mjs";

const KINDS = [
  { verdict: "allow" },
  { verdict: "allow", domain: "example.com" },
  { verdict: "allow", limit: 100 },
  { verdict: "block" },
];
const nameOf = (n) => ({ connector: `app${n % 10}`, action: `tool_${n}` });

function rulesOf(count) {
  return Array.from({ length: count }, (_, n) => ({
    tool: Object.values(nameOf(n)).join("."),
    ...KINDS[n % KINDS.length],
  }));
}

/** Spread over all the tools, and a tenth more that no rule names. */
function callsFor(count) {
  return Array.from({ length: 1100 }, (_, n) => ({
    agent: "support",
    ...nameOf((n * 7) % (count + count / 10)),
    args: {
      to: n % 3 ? `colleague${n}@example.com` : `customer${n}@other.test`,
      amount: (n * 37) % 200,
    },
  }));
}

/** Microseconds a call. */
const costOf = (judge, calls) => async () => {
  const start = performance.now();
  let done = 0;
  while (performance.now() - start < 300) {
    for (const call of calls) {
      const verdict = judge(call);
      if (verdict instanceof Promise) await verdict;
    }
    done += calls.length;
  }
  return ((performance.now() - start) * 1000) / done;
};

async function besidePeers() {
  const [rules, calls] = [rulesOf(100), callsFor(100)];
  const judge = ours(rules);
  const measures = { ours: costOf(judge, calls) };
  for (const [name, build] of Object.entries(PEERS)) {
    const peer = await build(rules);
    for (const call of calls)
      deepStrictEqual(await peer(call), judge(call), name);
    measures[name] = costOf(peer, calls);
  }
  const cost = await inTurn(measures);
  for (const name of Object.keys(PEERS)) {
    report(`100 rules: times as fast as ${name}`, cost[name] / cost.ours, {
      atLeast: 10,
      from: `${figure(cost.ours)} and ${figure(cost[name])} µs`,
    });
  }
}

async function byRuleCount() {
  const at = (count) => costOf(ours(rulesOf(count)), callsFor(count));
  const { few, many } = await inTurn({ few: at(10), many: at(1000) });
  report("cost of 1,000 rules over 10", many / few, {
    atMost: 2,
    from: `${figure(many)} and ${figure(few)} µs`,
  });
}

const repeated = (item, size) =>
  Array(Math.floor(size / (item.length + 3))).fill(item);

/** Calls that must be read to their end: each kind's rule, and its argument at a size. */
const LARGE = {
  "a text, under a glob and a regex": [
    { arg: "a", match: ["*drop table*", "/truncate\\s+table/"] },
    (size) => repeated("select total from orders;", size).join("   "),
  ],
  "a list of addresses": [
    { arg: "a", match: "*@other.test" },
    (size) => repeated("colleague@example.com", size),
  ],
  "a list of paths": [
    { arg: "a", match: "**/.env*", as: "path" },
    (size) => repeated("src/cart/rules/../total.ts", size),
  ],
};

async function bySize() {
  for (const [name, [condition, make]] of Object.entries(LARGE)) {
    const rule = { match: "app.act", action: "block", conditions: [condition] };
    const file = { policy: { default_mode: "allow_all" }, policies: [rule] };
    const policy = parsePolicy(JSON.stringify(file), "p.yaml");
    const at = (size) => {
      const args = JSON.parse(JSON.stringify({ a: make(size) }));
      const call = { agent: "a", connector: "app", action: "act", args };
      deepStrictEqual(evaluate(policy, call).verdict, "allow");
      return costOf((one) => evaluate(policy, one), [call]);
    };
    const { small, large } = await inTurn({
      small: at(102_400),
      large: at(2 ** 20),
    });
    report(`1 MiB over 100 KiB: ${name}`, large / small, {
      atMost: 15,
      from: `${figure(large / 1000)} and ${figure(small / 1000)} ms`,
    });
  }
}

export async function run() {
  await besidePeers();
  await byRuleCount();
  await bySize();
}
