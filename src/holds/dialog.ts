// A coding agent can show a held call in its own dialog, and the person at the terminal then answers
// it there. Only the agent's hook can say what they answered. So an answer from the terminal is never
// given out as a yes: it only records that the agent has let the call run.

import { Refusal } from "../refusal.ts";
import { TERMINAL } from "../team/actor.ts";
import type { Team } from "../team/team.ts";
import { SECOND } from "../time/duration.ts";
import { seatsOf } from "./deciders.ts";
import type { HoldChange } from "./events.ts";
import { type Hold, isOpen, type Vote } from "./hold.ts";
import { activePause } from "./pauses.ts";
import type { Snapshot } from "./refresh.ts";
import { wasRejected } from "./rejection.ts";
import { severityOfHold } from "./urgency.ts";
import { approve, deny, describeState } from "./votes.ts";

/** How long someone at the keyboard has to answer before the card goes to chat. */
export const CARD_DELAY_MS = 30 * SECOND;

/**
 * `open`: the dialog is about to be shown. `skip`: there will be none. `yes`: the person approved
 * the call, and it has not started. `no`: they refused it. `ran`: it is running, or has run.
 */
export const DIALOG_STEPS = ["open", "skip", "yes", "no", "ran"] as const;
export type DialogStep = (typeof DIALOG_STEPS)[number];

/** Until when the card is kept out of chat, if it is. */
export function cardDelayedUntil(hold: Hold, team: Team): number | undefined {
  const { dialog, requester = "", openedAt, expiresAt } = hold;
  const isAsked = dialog === "expected" || dialog === "open";
  const canWait =
    severityOfHold(hold) !== "P0" && expiresAt - openedAt > 2 * CARD_DELAY_MS;
  const isAtKeyboard = isAsked && !team.people.get(requester)?.away;
  return isAtKeyboard && canWait ? openedAt + CARD_DELAY_MS : undefined;
}

export function canApproveAlone(hold: Hold, { team, now }: Snapshot): boolean {
  const { requester = "", ruling } = hold;
  return (
    ruling.terms.quorum === 1 && seatsOf(hold, team, now).includes(requester)
  );
}

/** The policy allows the call, so whoever is at the terminal can let it run. */
const isOwnPrompt = ({ ruling }: Hold) => ruling.isAllowPassedOver === true;

/** A no that was given on a card is overruled only on a card, which shows that no. */
function mayAnswerInDialog(hold: Hold, snapshot: Snapshot): boolean {
  const { earlierDenial } = hold;
  const others = earlierDenial?.atTerminal ? undefined : earlierDenial;
  return (
    hold.state.status === "pending" &&
    (canApproveAlone(hold, snapshot) || isOwnPrompt(hold)) &&
    !wasRejected({ ...hold, earlierDenial: others })
  );
}

const NOT_AT_TERMINAL =
  "This call cannot be answered at the terminal. It waits for a decision on its card.";

function release(
  hold: Hold,
  vote: Vote,
  mayAnswer: boolean,
  snapshot: Snapshot,
) {
  const { state, edited } = hold;
  const use = { type: "hold.used", pausesSeen: snapshot.pauses.made } as const;
  // The card's yes came first, and the hook has collected it.
  if (state.status === "used" && !edited) return [];
  const pause = activePause(snapshot.pauses, hold, snapshot.now);
  if (pause?.block) return new Refusal("conflict", pause.reason.why);
  if (state.status === "approved" && !edited) return [use];
  if (state.status !== "pending")
    return new Refusal("conflict", describeState(hold));
  if (hold.dialog !== "open" || !mayAnswer)
    return new Refusal("forbidden", NOT_AT_TERMINAL);
  if (!canApproveAlone(hold, snapshot)) {
    const { reason, policy } = hold.ruling;
    return [{ ...use, type: "hold.allowed", reason, policy } as const];
  }
  const changes = approve(hold, vote, undefined, snapshot);
  return changes instanceof Refusal ? changes : [...changes, use];
}

/** `token` is the hook's. `isPossible` is false if something outside the hold rules a yes in the dialog out. */
export function changesOfStep(
  hold: Hold,
  step: DialogStep,
  { token, isPossible }: { token?: string; isPossible: boolean },
  snapshot: Snapshot,
): HoldChange[] | Refusal {
  const { dialog, requester: person = "someone" } = hold;
  const hadDialog = dialog === "open" || dialog === "closed";
  const mayAnswer = isPossible && mayAnswerInDialog(hold, snapshot);
  if (step === "open" || step === "skip") {
    const ended = hadDialog ? "closed" : undefined;
    const next = step === "open" && mayAnswer ? "open" : ended;
    const isSame = next === dialog || hold.state.status !== "pending";
    return isSame ? [] : [{ type: "hold.shown", dialog: next }];
  }
  if (!hadDialog) return new Refusal("forbidden", NOT_AT_TERMINAL);
  const vote = { person, surface: TERMINAL, token, at: snapshot.now };
  switch (step) {
    case "yes":
      return release(hold, vote, mayAnswer, snapshot);
    case "ran": {
      if ("use" in hold.state && !hold.edited) return [];
      const inTime = release(hold, vote, mayAnswer, snapshot);
      if (!(inTime instanceof Refusal)) return inTime;
      // The yes sent no signal, so the hold may have ended otherwise before the desk heard of it.
      const pausesSeen = snapshot.pauses.made;
      return [{ type: "hold.overtaken", vote, pausesSeen }];
    }
    case "no":
      // The policy allows the call behind an agent's own prompt, and a no to that must not change what it allows.
      if (hold.state.status === "pending" && !isOwnPrompt(hold))
        return deny(hold, vote, undefined, snapshot);
      return isOpen(hold) ? [{ type: "hold.cancelled" }] : [];
  }
}
