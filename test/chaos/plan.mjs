import { APPROVERS, CHANNELS, MANAGER, QUORUMS } from "./team.mjs";

/** Steps come one after another, and the moves within a step race. */
function stepsOf(chance, quorum, surfaces) {
  const move = (action, person) => ({
    action,
    person,
    surface: chance.pick(surfaces),
  });
  const approvals = (count = quorum) =>
    chance
      .shuffled(APPROVERS)
      .slice(0, count)
      .map((person) => move("approve", person));
  const denial = () => [move("deny", chance.pick(APPROVERS))];
  const undo = () => [move("undo", MANAGER)];
  const stale = () => approvals().map((one) => ({ ...one, isStale: true }));
  const outsider = () => {
    const one = move("approve", "dev");
    const isStranger = one.surface !== "http" && chance.odds(0.5);
    return isStranger ? { ...one, person: "stranger" } : one;
  };
  const twice = ([one]) => [one, move(one.action, one.person)];

  const steps = chance.pick([
    () => [approvals()],
    () => [approvals()],
    () => [approvals()],
    () => [approvals(APPROVERS.length)],
    () => [twice(approvals(1))],
    () => [denial()],
    () => [[...approvals(), ...denial()]],
    () => [[...approvals(), { action: "cancel" }]],
    () => [denial(), undo(), approvals()],
    () => [denial(), undo(), stale()],
    () => [approvals(), undo(), denial()],
    () => [[outsider()]],
  ])();
  if (chance.odds(0.15)) steps[0].push(outsider());
  return steps;
}

/** What the agent and the people will try to do with one call. */
export function planOf(chance, number, platforms) {
  const action = chance.pick(["refund", "refund", "payout"]);
  const quorum = QUORUMS[action];
  const isBrief = chance.odds(0.08);
  const racers = Array.from({ length: 1 + chance.below(3) }, (_, index) => ({
    key: chance.odds(0.85) ? `${number}-${index}` : undefined,
    namesHold: isBrief || chance.odds(0.5),
  }));
  const isQueued = chance.odds(0.12);
  // Calls to one tool gather in batches. Each of the others has a tool, and so a card, of its own.
  const isAlike = !isQueued && chance.odds(0.2);
  return {
    request: {
      connector: `shop${isAlike ? 0 : chance.below(CHANNELS)}`,
      action: isAlike ? action : `${action}_${number}`,
      args: { order: `order-${number}`, amount: 1 + chance.below(50_000) },
    },
    quorum,
    isQueued,
    isAlike,
    racers,
    // An agent that waits collects at once, so only a slow one leaves time for an undo.
    waits: chance.odds(0.7),
    // A brief hold is decided around its deadline.
    lifetime: isBrief ? 3000 : undefined,
    hesitation: isBrief ? 1500 + chance.below(2000) : 0,
    steps: stepsOf(chance, quorum, ["http", ...platforms]),
    outcome: chance.pick([undefined, { ok: true }, { ok: false }]),
    isTidy: chance.odds(0.95),
  };
}
