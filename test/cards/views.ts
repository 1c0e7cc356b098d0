import { HOUR, MINUTE } from "../../src/time/duration.ts";

export const NOW = Date.parse("2027-01-15T10:00:00Z");

export const lead = {
  name: "lead",
  chatIds: { slack: "U0LEAD", discord: "1400000000000000001" },
  timezone: "UTC",
  digest: [],
};

export const vote = { person: "lead", surface: "slack", at: NOW };
const approval = { at: NOW, validUntil: NOW + 15 * MINUTE, pausesSeen: 0 };
const use = { at: NOW, pausesSeen: 0 };
const reason = {
  file: "policy.yaml",
  line: 12,
  rule: "gmail.send_email",
  description: "Mail to outsiders needs a person",
  why: "to is not at example.com",
  tested: ["to"],
};

/** A hold's every state, with `words` wherever a person or an agent can add some. */
export function statesWith(words) {
  const outcome = { at: NOW, detail: words };
  return [
    { status: "pending" },
    { status: "approved", approval },
    { status: "lapsed", approval },
    { status: "used", approval, use },
    { status: "succeeded", approval, use, outcome },
    { status: "failed", approval, use, outcome },
    { status: "denied", denial: { ...vote, reason: words } },
    { status: "expired", at: NOW },
    { status: "cancelled", at: NOW },
    { status: "blocked", at: NOW, reason: { ...reason, description: words } },
  ];
}

export function viewOf(args, hold = {}, terms = {}) {
  return {
    args,
    deciders: [lead],
    url: "http://127.0.0.1:7420/calls/c1",
    undoable: false,
    hold: {
      id: "c1",
      scope: "0".repeat(64),
      agent: "support",
      connector: "gmail",
      action: "send_email",
      preview: "",
      ruling: {
        risk: "write",
        reason,
        policy: "1".repeat(64),
        terms: {
          quorum: 1,
          selfApprove: true,
          ttl: 4 * HOUR,
          collectWithin: 15 * MINUTE,
          ...terms,
        },
      },
      openedAt: NOW,
      firstSeen: NOW,
      expiresAt: NOW + 4 * HOUR,
      state: { status: "pending" },
      votes: [],
      round: 1,
      ...hold,
    },
  };
}
