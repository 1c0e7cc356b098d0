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
      { hold, key: "a", at: 40 },
      { hold, key: "a", at: 50 },
    ],
    oddities: [],
    holds: new Map([
      [
        hold,
        { ...end, id: hold, decided_by: "cfo", votes: ["cfo"], expires_at },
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
])('"%s" is reported when %s', (kind, _when, spoil) => {
  const call = soundCall();
  spoil(call);
  expect(violationsOf(call).map((one) => one.kind)).toContain(kind);
});
