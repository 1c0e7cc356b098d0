// Each check takes a call's record, with `holds` (how each of its holds ended, by id), `cards` (by
// platform), and the `gaps` and `pauses` that can bear on it. It yields what is wrong. None uses the
// product's own rules.
import { isDeepStrictEqual } from "node:util";
import { mayBeLost, wasRestoredAway } from "./gaps.mjs";
import { APPROVERS, MANAGER } from "./team.mjs";

const USED = ["used", "succeeded", "failed"];
/** What a state can become within its round. Those not named stay as they are. */
const BECOMES = {
  approved: ["approved", "lapsed", "cancelled", ...USED],
  used: USED,
};
/** So many calls of a batch have cards of their own too. */
const FIRST_FEW = 3;
/** A request that its client gave up can lie this long in a frozen process. */
const STRAGGLES = 20_000;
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
      APPROVERS.includes(person) && !(at >= Date.parse(hold.expires_at)),
  );
}

function* releasedWithoutYes(call) {
  for (const release of call.releases) {
    // A restore leaves no trace of the round in which it ran.
    const hold = wasRestoredAway(release, call.gaps)
      ? { id: release.hold }
      : call.holds.get(release.hold);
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

/** Whether a restore took an earlier release, and enough people then approved the call afresh. */
function isApprovedAfresh(call, earlier, later) {
  return call.gaps.some((gap) => {
    const fresh = approvalsOf(call, { id: later.hold }).filter(
      ({ at, answeredAt = at }) => answeredAt >= gap.to && at <= later.at,
    );
    const people = new Set(fresh.map(({ person }) => person));
    return wasRestoredAway(earlier, [gap]) && people.size >= call.plan.quorum;
  });
}

function* releasedTwice(call) {
  const isRepeat = (a, b) => a.hold === b.hold && a.key && a.key === b.key;
  for (const [index, later] of call.releases.entries()) {
    for (const earlier of call.releases.slice(0, index)) {
      if (!isRepeat(earlier, later) && !isApprovedAfresh(call, earlier, later))
        yield "more than one request was told to run it";
    }
  }
}

/** An approval that someone saw before a pause began is no good once the pause is acknowledged. */
function* releasedPastPause({ releases, told, holds, pauses, gaps }) {
  for (const release of releases) {
    if (wasRestoredAway(release, gaps)) continue;
    const round = holds.get(release.hold)?.round;
    const approvals = told.filter(
      (one) =>
        one.hold === release.hold &&
        one.status === "approved" &&
        one.round === round &&
        !mayBeLost(one, gaps),
    );
    const cameBetween = (pause) =>
      pause.at < release.sentAt &&
      !wasRestoredAway(pause, gaps) &&
      approvals.some(({ at }) => at < pause.sentAt);
    if (pauses.some(cameBetween)) yield `${release.hold} in round ${round}`;
  }
}

/** Whether a pause or lost history came after the call began. Either takes approvals back. */
function mayBeVoided({ pauses, gaps, startedAt }) {
  return (
    pauses.some(({ at }) => at + STRAGGLES > startedAt) ||
    gaps.some(({ hasAlarm }) => hasAlarm)
  );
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
      if (!by("undo", MANAGER, round) && !mayBeVoided(call))
        yield `${hold.id} was reopened after round ${round}`;
    }
  }
}

function* holdLost({ told, holds, gaps }) {
  if (told.length === 0) yield "it never got a hold";
  for (const id of new Set(told.map(({ hold }) => hold))) {
    const stands = (one) => one.hold === id && !mayBeLost(one, gaps);
    if (!holds.has(id) && told.some(stands)) yield `${id} is gone`;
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
  if (mayBeUndone && status === "approved") return true;
  // A pause or lost history begins a round too, but only an undo takes a denial back.
  const isUndone = possible(call, hold, "undo", round).length > 0;
  if (mayBeUndone && status === "denied" && isUndone) return true;
  // A read tells an expiry by the clock and stores nothing, so a vote cast just in time may still land.
  if (status === "expired" && ["read", "find", "card"].includes(source))
    return true;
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
    if (hold && !stillHolds(one, hold, call) && !mayBeLost(one, call.gaps))
      yield `${hold.id} was ${describe(one)} (${one.source}), and ended ${describe(hold)}`;
  }
}

/** A used approval must have reached the agent, unless a request without a key may have lost it. */
function* answerLost(call) {
  const { plan, holds, releases, told } = call;
  const canRecover =
    plan.isQueued ||
    (plan.racers.every(({ key }) => key) && !mayBeVoided(call));
  for (const { id, status } of holds.values()) {
    const heard = told.some((one) => one.source === "queue" && one.hold === id);
    if (plan.isQueued && status !== "pending_approval" && !heard)
      yield `the queue never heard that ${id} is ${status}`;
    else if (canRecover && USED.includes(status) && releases.length === 0)
      yield `${id} is ${status}, and no request was told so`;
  }
}

function* webhookLost({ holds }) {
  for (const { id, status, news } of holds.values()) {
    const due = USED.includes(status) ? "approved" : status;
    const isNews = !["pending_approval", "cancelled"].includes(status);
    if (isNews && !news.some((one) => one.status === due))
      yield `${id} is ${status}, and no webhook said so`;
  }
}

/** News of an earlier round must at least name people who sent that decision. */
function* webhookFalse(call) {
  for (const hold of call.holds.values()) {
    for (const one of hold.news) {
      const action = { approved: "approve", denied: "deny" }[one.status];
      const senders = possible(call, hold, action).map(({ person }) => person);
      const named = one.decidedBy?.split(", ") ?? [];
      const isTrue =
        named.every((name) => senders.includes(name)) &&
        stillHolds(one, hold, call);
      if (!isTrue && !mayBeLost(one, call.gaps))
        yield `${hold.id} was ${describe(one)}, and ended ${describe(hold)}`;
    }
  }
}

function* auditUntrue({ holds, releases, gaps }) {
  for (const { id, status, audit } of holds.values()) {
    if (!audit) continue;
    const isRelease = (one) => one.hold === id && !wasRestoredAway(one, gaps);
    const ran = USED.includes(status) || releases.some(isRelease);
    for (const [event, due] of Object.entries({ held: 1, used: Number(ran) })) {
      const rows = audit.filter((one) => one === event).length;
      if (rows !== due) yield `${id} has ${rows} rows of "${event}"`;
    }
    if (status === "denied" && !audit.includes("denied"))
      yield `${id} has no row of its denial`;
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
  // Each approver of a call that failed or lapsed gets a DM, perhaps after one about the urgent call.
  const setbacks = [...holds.values()]
    .filter(({ status }) => status === "failed" || status === "lapsed")
    .flatMap(({ decided_by }) => decided_by?.split(", ") ?? []).length;
  for (const [platform, all] of Object.entries(cards)) {
    const places = new Set(
      all.map(({ hold, channel }) => `${hold} ${channel}`),
    );
    if (places.size + setbacks < all.length)
      yield `${platform} has ${all.length} cards`;
  }
}

function describe({ status, round, decidedBy, decided_by: by = decidedBy }) {
  return `${status}${by ? ` by ${by}` : ""}${round ? ` in round ${round}` : ""}`;
}

const CHECKS = {
  "released without a yes": releasedWithoutYes,
  "released twice": releasedTwice,
  "released past a pause": releasedPastPause,
  "decided by nobody entitled": decidedByNobody,
  "hold lost": holdLost,
  "held twice": heldTwice,
  "decision lost": decisionLost,
  "answer lost": answerLost,
  "webhook lost": webhookLost,
  "webhook false": webhookFalse,
  "audit untrue": auditUntrue,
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
