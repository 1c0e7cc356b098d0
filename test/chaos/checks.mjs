// Each check takes a call's record, with `holds` (how each of its holds ended, by id) and `cards`
// (by platform), and yields what is wrong. None uses the product's own rules.
import { isDeepStrictEqual } from "node:util";
import { APPROVERS, MANAGER } from "./team.mjs";

const USED = ["used", "succeeded", "failed"];
/** What a state can become within its round. Those not named stay as they are. */
const BECOMES = {
  approved: ["approved", "lapsed", "cancelled", ...USED],
  used: USED,
};
/** So many calls of a batch have cards of their own too. */
const FIRST_FEW = 3;
const UNDOABLE = ["approved", "denied"];
/** After these, asking again opens a new hold. */
const MAKE_WAY = ["cancelled", "expired", "failed", "lapsed"];

/** The moves that may have counted: those with a yes, and those with no certain answer. */
function possible({ moves }, hold, action, round) {
  return moves.filter(
    (move) =>
      move.hold === hold.id &&
      move.action === action &&
      (round === undefined || move.round === round) &&
      [undefined, 200, 503].includes(move.status),
  );
}

export function approvalsOf(call, hold) {
  return possible(call, hold, "approve", hold.round).filter(
    ({ person, at }) =>
      APPROVERS.includes(person) && at < Date.parse(hold.expires_at),
  );
}

function* releasedWithoutYes(call) {
  for (const release of call.releases) {
    const hold = call.holds.get(release.hold);
    const approvals = hold ? approvalsOf(call, hold) : [];
    const people = new Set(
      approvals
        .filter(({ at }) => at <= release.at)
        .map(({ person }) => person),
    );
    if (people.size < call.plan.quorum)
      yield `${release.hold} had ${people.size} of ${call.plan.quorum} approvals`;
  }
}

function* releasedTwice({ releases }) {
  const distinct = new Set(
    releases.map(({ hold, key }, index) => `${hold} ${key ?? index}`),
  );
  if (distinct.size > 1) yield `${distinct.size} requests were told to run it`;
}

function* decidedByNobody(call) {
  for (const hold of call.holds.values()) {
    const by = (action, person, round = hold.round) =>
      possible(call, hold, action, round).some(
        (move) => move.person === person,
      );
    const approvers = approvalsOf(call, hold).map(({ person }) => person);
    for (const voter of hold.votes) {
      if (!approvers.includes(voter)) yield `${hold.id} has a vote of ${voter}`;
    }
    const denier = hold.decided_by;
    if (
      hold.status === "denied" &&
      !(APPROVERS.includes(denier) && by("deny", denier))
    )
      yield `${hold.id} is denied by ${denier}`;
    if (
      hold.status === "cancelled" &&
      possible(call, hold, "cancel").length === 0
    )
      yield `${hold.id} is cancelled`;
    for (let round = 1; round < hold.round; round++) {
      if (!by("undo", MANAGER, round))
        yield `${hold.id} was reopened after round ${round}`;
    }
  }
}

function* holdLost({ told, holds }) {
  if (told.length === 0) yield "it never got a hold";
  for (const id of new Set(told.map(({ hold }) => hold))) {
    if (!holds.has(id)) yield `${id} is gone`;
  }
}

function* heldTwice({ holds, plan }) {
  const standing = [...holds.values()].filter(
    ({ status }) => plan.isQueued || !MAKE_WAY.includes(status),
  );
  if (standing.length > 1) yield standing.map(({ id }) => id).join(" and ");
}

function stillHolds(told, hold, call) {
  const { status, round, source, decidedBy, votes = [] } = told;
  if (round > hold.round) return false;
  // An agent's answer names no round, so it may be of any.
  const mayBeUndone = (round ?? 1) < hold.round;
  const stands = (voter) =>
    hold.votes.includes(voter) ||
    possible(call, hold, "undo", round).some(({ person }) => person === voter);
  if (status === "pending_approval") return mayBeUndone || votes.every(stands);
  if (mayBeUndone && UNDOABLE.includes(status)) return true;
  // A read tells an expiry by the clock and stores nothing, so a vote cast just in time may still land.
  if (status === "expired" && ["read", "card"].includes(source)) return true;
  const deciders = hold.decided_by ?? hold.votes.join(", ");
  return (
    (round ?? hold.round) === hold.round &&
    (BECOMES[status] ?? [status]).includes(hold.status) &&
    (decidedBy ?? deciders) === deciders
  );
}

function* decisionLost(call) {
  const { told, holds } = call;
  for (const one of told) {
    const hold = holds.get(one.hold);
    if (hold && !stillHolds(one, hold, call))
      yield `${hold.id} was ${describe(one)} (${one.source}), and ended ${describe(hold)}`;
  }
}

/** A used approval must have reached the agent, unless a request without a key may have lost it. */
function* answerLost({ plan, holds, releases, told }) {
  const canRecover = plan.isQueued || plan.racers.every(({ key }) => key);
  for (const { id, status } of holds.values()) {
    const heard = told.some((one) => one.source === "queue" && one.hold === id);
    if (plan.isQueued && status !== "pending_approval" && !heard)
      yield `the queue never heard that ${id} is ${status}`;
    else if (canRecover && USED.includes(status) && releases.length === 0)
      yield `${id} is ${status}, and no request was told so`;
  }
}

function* cardUntrue({ holds, cards }) {
  for (const hold of holds.values()) {
    const isPending = hold.status === "pending_approval";
    for (const [platform, all] of Object.entries(cards)) {
      const copies = all.filter((card) => card.hold === hold.id);
      if (copies.length === 0 && !(hold.batch?.place >= FIRST_FEW))
        yield `${hold.id} has no ${platform} card`;
      for (const card of copies) {
        const offersApprove = card.buttons.includes("Approve");
        if (describe(card) !== describe(hold) || offersApprove !== isPending)
          yield `${hold.id} is ${describe(hold)}, and ${platform} shows ${describe(card)} [${card.buttons}]`;
      }
    }
  }
}

function* batchUntrue({ holds }) {
  for (const { batch } of holds.values()) {
    if (!batch) continue;
    const tally = {};
    for (const status of batch.statuses)
      tally[status] = (tally[status] ?? 0) + 1;
    const buttons = tally.pending_approval ? ["Review", "Deny all"] : [];
    for (const [platform, copies] of Object.entries(batch.cards)) {
      if (copies.length === 0) yield `${batch.id} has no ${platform} card`;
      for (const card of copies) {
        if (!isDeepStrictEqual([card.tally, card.buttons], [tally, buttons]))
          yield `${batch.id} is ${JSON.stringify(tally)}, and ${platform} shows ${JSON.stringify(card.tally)} [${card.buttons}]`;
      }
    }
  }
}

function* cardDoubled({ cards, holds }) {
  for (const { batch } of holds.values()) {
    for (const [platform, all] of Object.entries(batch?.cards ?? {})) {
      if (new Set(all.map(({ channel }) => channel)).size < all.length)
        yield `${platform} has ${all.length} cards of ${batch.id}`;
    }
  }
  for (const [platform, all] of Object.entries(cards)) {
    const places = new Set(
      all.map(({ hold, channel }) => `${hold} ${channel}`),
    );
    if (places.size < all.length) yield `${platform} has ${all.length} cards`;
  }
}

function describe({ status, round, decidedBy, decided_by: by = decidedBy }) {
  return `${status}${by ? ` by ${by}` : ""}${round ? ` in round ${round}` : ""}`;
}

const CHECKS = {
  "released without a yes": releasedWithoutYes,
  "released twice": releasedTwice,
  "decided by nobody entitled": decidedByNobody,
  "hold lost": holdLost,
  "held twice": heldTwice,
  "decision lost": decisionLost,
  "answer lost": answerLost,
  "card untrue": (call) => [...cardUntrue(call), ...batchUntrue(call)],
  "card doubled": cardDoubled,
  "odd answer": ({ oddities }) => oddities,
};

export function violationsOf(call) {
  return Object.entries(CHECKS).flatMap(([kind, check]) =>
    [...new Set(check(call))].map((what) => ({
      kind,
      detail: `${call.name}: ${what}`,
      record: call,
    })),
  );
}
