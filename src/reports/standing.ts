// How the calls in a stretch of the ledger stand today. Most begin and end within it, and are
// worked out from its events. Only the rest are looked up.

import type { Args } from "../calls/call.ts";
import { isHoldId } from "../desk/item.ts";
import {
  type AllowedCall,
  evolveAllowedCall,
  idOfAllowedCall,
} from "../holds/allowed-call.ts";
import { asOf } from "../holds/deadlines.ts";
import { changeHold, isOpening, newHold } from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import { type Entry, isHoldEvent, isPassEvent } from "../ledger/events.ts";
import type { Records } from "../ledger/ledger.ts";
import { holdArgs, holds, passes } from "../ledger/views/views.ts";

/** Whether no later event can change what a report says of it. A denial can be undone, and a use reported on. */
const isOver = ({ state }: Hold) =>
  !["pending", "approved", "denied", "used", "allowed"].includes(state.status);

export interface StoredCall {
  stored: Hold | AllowedCall;
  args?: Args;
}

export class Standing {
  readonly #records: Records;
  readonly #now: number;
  readonly #holds = new Map<string, Hold>();
  readonly #passes = new Map<string, AllowedCall>();
  readonly #args = new Map<string, Args>();

  constructor(stretch: Entry[], records: Records, now: number) {
    this.#records = records;
    this.#now = now;
    for (const entry of stretch) this.#follow(entry);
  }

  #follow({ event }: Entry): void {
    if (isOpening(event)) {
      this.#holds.set(event.hold, newHold(event));
      this.#args.set(event.hold, event.args);
    } else if (isHoldEvent(event)) {
      const hold = this.#holds.get(event.hold);
      try {
        if (hold) changeHold(hold, event, event.at);
      } catch {
        // A damaged ledger is when its audit is needed most. `ledger verify` names the event.
        this.#holds.delete(event.hold);
      }
    } else if (isPassEvent(event)) {
      const id = idOfAllowedCall(event);
      const pass = evolveAllowedCall(this.#passes.get(id), event);
      if (pass) this.#passes.set(id, pass);
      if (event.type === "call.passed") this.#args.set(id, event.args);
    }
  }

  /** By id. One that names no call is left out. */
  async of(ids: (string | undefined)[]): Promise<Map<string, StoredCall>> {
    const calls = new Map<string, StoredCall>();
    const lookUps: Promise<unknown>[] = [];
    for (const id of new Set(ids)) {
      if (!id || !isHoldId(id)) continue;
      const stored = this.#finished(id);
      if (stored) calls.set(id, { stored, args: this.#args.get(id) });
      else
        lookUps.push(this.#lookUp(id).then((one) => one && calls.set(id, one)));
    }
    await Promise.all(lookUps);
    return calls;
  }

  #finished(id: string): Hold | AllowedCall | undefined {
    const hold = this.#holds.get(id);
    if (hold) return isOver(hold) ? hold : undefined;
    const pass = this.#passes.get(id);
    return pass?.outcome && pass;
  }

  async #lookUp(id: string): Promise<StoredCall | undefined> {
    const records = this.#records;
    const [hold, args] = await Promise.all([
      this.#passes.has(id) ? undefined : records.get(holds, id),
      this.#args.get(id) ?? records.get(holdArgs, id),
    ]);
    const stored = hold ? asOf(hold, this.#now) : await records.get(passes, id);
    return stored && { stored, args };
  }
}
