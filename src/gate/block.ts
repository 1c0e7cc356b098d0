import type { AllowedCall } from "../holds/allowed-call.ts";
import { blockHold } from "../holds/collect.ts";
import { asOf } from "../holds/deadlines.ts";
import type { Hold } from "../holds/hold.ts";
import { change } from "./release.ts";
import { yesOf } from "./repeat.ts";
import type { Case, GateEvent } from "./state.ts";

/** Ends the call's open hold, and seals each earlier yes so that lifting the block does not bring it back. */
export function endForBlock(asked: Case): GateEvent[] {
  const { hold, state, verdict, now } = asked;
  const end = (record: Hold | AllowedCall): GateEvent[] => {
    if ("state" in record) {
      const changes = blockHold(asOf(record, now), verdict.reason);
      return change(asked, record, changes).events;
    }
    const { id, key } = yesOf(record) ?? {};
    return id && key ? [{ type: "call.sealed", at: now, id }] : [];
  };
  const others = state.earlier.filter(({ id }) => id !== hold?.id);
  return (hold ? [hold, ...others] : others).flatMap(end);
}
