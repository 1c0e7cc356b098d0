import { expect, test } from "vitest";
import { violationsOf } from "./checks.mjs";

/** A call that was denied, undone, approved by cfo and released, with nothing wrong. */
function soundCall() {
  const hold = "c_1";
  const end = { status: "used", round: 2 };
  const card = {
    ...end,
    hold,
    decidedBy: "cfo",
    buttons: ["Details"],
    channel: "C",
  };
  const expires_at = new Date(100).toISOString();
  return {
    name: "order-1",
    plan: { quorum: 1, racers: [{ key: "a" }] },
    moves: [
      { hold, action: "approve", person: "cfo", round: 2, at: 30 },
      { hold, action: "undo", person: "lead", round: 1, at: 20, status: 200 },
      { hold, action: "deny", person: "lead", round: 1, at: 10, status: 200 },
    ],
    told: [
      { hold, source: "move", status: "denied", round: 1, decidedBy: "lead" },
      { hold, source: "ask", status: "used", decidedBy: "cfo" },
    ],
    releases: [
      { hold, key: "a", sentAt: 38, at: 40 },
      { hold, key: "a", sentAt: 48, at: 50 },
    ],
    oddities: [],
    startedAt: 0,
    gaps: [],
    pauses: [],
    holds: new Map([
      [
        hold,
        {
          ...end,
          id: hold,
          decided_by: "cfo",
          votes: ["cfo"],
          expires_at,
          news: [
            { status: "denied", decidedBy: "lead" },
            { status: "approved", decidedBy: "cfo" },
          ],
          audit: ["held", "denied", "undone", "voted", "approved", "used"],
        },
      ],
    ]),
    cards: { slack: [{ ...card }], discord: [{ ...card }] },
  };
}

const approval = (change) => (call) => Object.assign(call.moves[0], change);
const ending = (change) => (call) =>
  Object.assign(call.holds.get("c_1"), change);
const card = (change) => (call) => Object.assign(call.cards.slack[0], change);
const told = (one) => (call) =>
  call.told.push({ hold: "c_1", source: "move", ...one });

/** Makes the call the fourth of a batch, with these cards in place of its own. */
const gathered =
  (...changes) =>
  (call) => {
    const sound = { tally: { denied: 3, used: 1 }, buttons: [], channel: "C" };
    const cards = { slack: changes.map((one) => ({ ...sound, ...one })) };
    const statuses = ["denied", "denied", "denied", "used"];
    ending({ batch: { id: "b_1", place: 3, statuses, cards } })(call);
    call.cards = { slack: [] };
  };

const all =
  (...changes) =>
  (call) => {
    for (const change of changes) change(call);
  };
const gap =
  (kind, more = {}) =>
  (call) =>
    call.gaps.push({ kind, from: 35, to: 55, ...more });
const FAILOVER = gap("failover");
const DECLARED = gap("failover", { isDeclared: true });
const RESTORE = gap("restore", { isDeclared: true });
const IN_GAP = { sentAt: 41, at: 42 };
const lostVote = (more = {}) =>
  told({
    status: "pending_approval",
    round: 2,
    votes: ["lead"],
    ...IN_GAP,
    ...more,
  });
const lostDenial = told({
  status: "denied",
  round: 2,
  isPromise: true,
  ...IN_GAP,
});
const secondRelease = (call) =>
  call.releases.push({ hold: "c_1", key: "b", sentAt: 68, at: 70 });
const freshYes = (call) => call.moves.push({ ...call.moves[0], at: 60 });
const paused = (sentAt, at) =>
  all(told({ status: "approved", round: 2, at: 32 }), (call) =>
    call.pauses.push({ sentAt, at }),
  );
const news = (one) => (call) => call.holds.get("c_1").news.push(one);

test.each([
  ["a declared failover takes a vote", all(DECLARED, lostVote())],
  [
    "a failover takes what only a read showed",
    all(FAILOVER, lostVote({ isRead: true })),
  ],
  ["a restore takes a denial", all(RESTORE, lostDenial)],
  [
    "a call is approved afresh after a restore, and runs again",
    all(RESTORE, freshYes, secondRelease),
  ],
  ["a release races a pause", paused(33, 49)],
  ["an approval may have come after a pause", paused(31, 34)],
])("nothing is reported when %s", (_when, change) => {
  const call = soundCall();
  change(call);
  expect(violationsOf(call)).toEqual([]);
});

test("a call in a batch needs no card of its own", () => {
  const call = soundCall();
  gathered({})(call);
  expect(violationsOf(call)).toEqual([]);
});

test("a sound record has no violation", () => {
  expect(violationsOf(soundCall())).toEqual([]);
});

test.each([
  [
    "released without a yes",
    "the yes is a stranger's",
    approval({ person: "stranger" }),
  ],
  ["released without a yes", "the yes was refused", approval({ status: 409 })],
  [
    "released without a yes",
    "the yes was for an earlier round",
    approval({ round: 1 }),
  ],
  [
    "released without a yes",
    "the yes was for another hold",
    approval({ hold: "c_2" }),
  ],
  [
    "released without a yes",
    "the yes came after the release",
    approval({ at: 45 }),
  ],
  [
    "released without a yes",
    "the yes came after the expiry",
    ending({ expires_at: new Date(25).toISOString() }),
  ],
  [
    "released without a yes",
    "one person said yes twice for two",
    (call) => {
      call.plan.quorum = 2;
      call.moves.push(call.moves[0]);
    },
  ],
  [
    "released twice",
    "two keys were released",
    (call) => call.releases.push({ hold: "c_1", key: "b", at: 60 }),
  ],
  [
    "released twice",
    "a request with no key was released again",
    (call) => {
      for (const release of call.releases) release.key = undefined;
    },
  ],
  [
    "decided by nobody entitled",
    "nobody undid the denial",
    (call) => call.moves.splice(1, 1),
  ],
  [
    "decided by nobody entitled",
    "nobody denied it",
    ending({ status: "denied" }),
  ],
  [
    "decided by nobody entitled",
    "nobody cancelled it",
    ending({ status: "cancelled" }),
  ],
  ["hold lost", "the hold is gone", (call) => call.holds.clear()],
  [
    "held twice",
    "a second hold is pending",
    (call) =>
      call.holds.set("c_2", {
        id: "c_2",
        status: "pending_approval",
        votes: [],
        news: [],
      }),
  ],
  [
    "decision lost",
    "a denial in the last round is gone",
    told({ status: "denied", round: 2 }),
  ],
  [
    "decision lost",
    "an undo is gone",
    told({ status: "pending_approval", round: 3 }),
  ],
  [
    "decision lost",
    "a vote is gone",
    told({ status: "pending_approval", round: 2, votes: ["lead"] }),
  ],
  [
    "decision lost",
    "a card showed another approver",
    told({ source: "card", status: "approved", round: 2, decidedBy: "lead" }),
  ],
  [
    "decision lost",
    "the agent was told that it expired",
    told({ source: "ask", status: "expired" }),
  ],
  ["decision lost", "the use is gone", ending({ status: "approved" })],
  [
    "answer lost",
    "no request got the used approval",
    (call) => call.releases.splice(0),
  ],
  [
    "answer lost",
    "the queue got no decision",
    (call) => Object.assign(call.plan, { isQueued: true }),
  ],
  ["card untrue", "a card is a state behind", card({ status: "approved" })],
  [
    "card untrue",
    "a card still offers Approve",
    card({ buttons: ["Approve"] }),
  ],
  ["card untrue", "a platform has no card", (call) => call.cards.discord.pop()],
  ["card untrue", "a batch has no card", gathered()],
  [
    "card untrue",
    "a batch is a state behind",
    gathered({ tally: { denied: 3, approved: 1 } }),
  ],
  ["card doubled", "a batch has two cards", gathered({}, {})],
  [
    "card doubled",
    "a channel has two cards",
    (call) => call.cards.slack.push(call.cards.slack[0]),
  ],
  ["released past a pause", "the approval is from before it", paused(33, 34)],
  [
    "released twice",
    "a restored approval ran again",
    all(RESTORE, secondRelease),
  ],
  [
    "released twice",
    "it ran again after a failover, even on a new yes",
    all(DECLARED, freshYes, secondRelease),
  ],
  [
    "released twice",
    "the first release is from before the restored copy",
    all(gap("restore", { from: 52 }), freshYes, secondRelease),
  ],
  ["decision lost", "a failover took a denial", all(DECLARED, lostDenial)],
  [
    "decision lost",
    "a failover took a vote in silence",
    all(FAILOVER, lostVote()),
  ],
  [
    "decision lost",
    "a restore took a vote from before its copy",
    all(RESTORE, lostVote({ sentAt: 1, at: 2 })),
  ],
  [
    "decision lost",
    "lost history reopened a denied call",
    all(DECLARED, (call) => call.moves.splice(1, 1)),
  ],
  [
    "hold lost",
    "a failover took it in silence",
    all(FAILOVER, told({ hold: "c_2", status: "pending_approval", ...IN_GAP })),
  ],
  ["webhook lost", "the approval never came", ending({ news: [] })],
  ["webhook false", "it told of an expiry", news({ status: "expired" })],
  [
    "webhook false",
    "it named someone who sent no denial",
    news({ status: "denied", decidedBy: "cfo" }),
  ],
  ["audit untrue", "the release is missing", ending({ audit: ["held"] })],
  ["audit untrue", "the hold is missing", ending({ audit: ["used"] })],
  [
    "audit untrue",
    "the release is there twice",
    ending({ audit: ["held", "used", "used"] }),
  ],
])('"%s" is reported when %s', (kind, _when, spoil) => {
  const call = soundCall();
  spoil(call);
  expect(violationsOf(call).map((one) => one.kind)).toContain(kind);
});
