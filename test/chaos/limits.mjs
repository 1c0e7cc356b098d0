// Calls that race for the last of a limit, beside the holds, and the check that none got past it.
import { setTimeout as sleep } from "node:timers/promises";
import { chanceOf } from "./chance.mjs";
import { unsettledDuring } from "./gaps.mjs";
import { insist } from "./http.mjs";
import { AGENT, LIMIT, MANAGER } from "./team.mjs";

const RACERS = 8;
const PAUSE = 1000;

/** Each customer's credits come all at once, and together are past a limit. Windows outlast the run. */
async function spendOn(run, customer, chance) {
  const credit = async (number) => {
    const name = `${customer}-${number}`;
    const amount = 1 + chance.below(LIMIT.amount / 2);
    const spelled = chance.pick([customer, ` ${customer.toUpperCase()}`]);
    const args = { name, amount, customer: spelled };
    const body = { connector: "till", action: "credit", args };
    const record = {
      name,
      customer,
      amount,
      passes: new Set(),
      sentAt: Date.now(),
    };
    run.credits.push(record);
    const options = { token: run.tokens[AGENT], key: name, body };
    const { status } = await insist(
      run,
      chance,
      "/v1/calls",
      options,
      () => (answer) => {
        if (answer?.status === 200) record.passes.add(answer.body.execution_id);
      },
    );
    Object.assign(record, { status, at: Date.now() });
  };
  await Promise.all(Array.from({ length: RACERS }, (_, n) => credit(n)));
}

export async function spendLimits(run, goesOn) {
  for (let number = 1; goesOn(); number++) {
    const chance = chanceOf(run.options.seed, -1000 - number);
    await run.gate.pass(() => spendOn(run, `customer-${number}`, chance));
    await sleep(PAUSE);
  }
}

/** Each credit is `{ name, customer, amount, status, passes }`, and gains `isStored` and `isShaken`. */
export function limitViolations(credits) {
  const violations = [];
  const found = (kind, detail, record) =>
    violations.push({ kind, detail, record });
  for (const credit of credits) {
    const { name, status, passes, isStored } = credit;
    const isHeldUp = credit.isShaken && status === 202;
    if (![200, 403].includes(status) && !isHeldUp)
      found("odd answer", `${name}: ${status}`, credit);
    if (passes.size > 1)
      found("released twice", `${name}: ${[...passes]}`, credit);
    if (passes.size > 0 && !isStored)
      found("pass lost", `${name}: ${[...passes]}`, credit);
  }
  for (const customer of new Set(credits.map((one) => one.customer))) {
    const theirs = credits.filter((one) => one.customer === customer);
    const ran = theirs.filter(({ passes }) => passes.size > 0);
    const sum = ran.reduce((total, { amount }) => total + amount, 0);
    const detail = `${customer}: ${ran.length} calls ran, for ${sum}`;
    if (ran.length > LIMIT.calls || sum > LIMIT.amount)
      found("limit exceeded", detail, theirs);
    const hadRoom = ({ passes, amount, isShaken }) =>
      passes.size === 0 &&
      !isShaken &&
      ran.length < LIMIT.calls &&
      sum + amount <= LIMIT.amount;
    if (theirs.some(hadRoom)) found("limit miscounted", detail, theirs);
  }
  return violations;
}

export async function judgeLimits(run) {
  const chance = chanceOf(run.options.seed, -1000);
  const options = { token: run.tokens[MANAGER] };
  for (const credit of run.credits) {
    credit.isShaken =
      unsettledDuring(run.gaps, credit.sentAt, credit.at).length > 0;
    const [id] = credit.passes;
    run.count(id ? "under a limit" : "past a limit");
    if (!id) continue;
    const { status } = await insist(run, chance, `/v1/calls/${id}`, options);
    credit.isStored = status === 200;
  }
  return limitViolations(run.credits);
}
