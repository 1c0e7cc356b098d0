import { setTimeout as sleep } from "node:timers/promises";

const KINDS = [
  "rate_limit",
  "error",
  "server_error",
  "lost_reply",
  "delay",
  "stall",
];

export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

class Fault {
  hits = 0;
  #end = new AbortController();

  constructor(method, kind, options) {
    const { rate, times = rate ? Infinity : 1, seed = 1 } = options;
    Object.assign(this, { retryAfter: 1, ...options, method, kind, times });
    this.random = seededRandom(seed);
  }

  strikes(request) {
    if (this.#end.signal.aborted || this.hits >= this.times) return false;
    if (!["*", request.method, request.kind].includes(this.method)) {
      return false;
    }
    if (this.channel && this.channel !== request.channel) return false;
    if (this.rate && this.random() >= this.rate) return false;
    this.hits += 1;
    return true;
  }

  async wait() {
    const { signal } = this.#end;
    await sleep(this.ms ?? 2 ** 31 - 1, null, { signal }).catch(() => {});
  }

  /** Ends the fault, and lets go of any request that it is holding. */
  clear() {
    this.#end.abort();
  }
}

export class Faults {
  #all = [];

  add(method, kind, options = {}) {
    if (!KINDS.includes(kind)) {
      throw new Error(`"${kind}" is not one of ${KINDS.join(", ")}.`);
    }
    const fault = new Fault(method, kind, options);
    this.#all.push(fault);
    return fault;
  }

  striking(request) {
    return this.#all.find((fault) => fault.strikes(request));
  }

  clear() {
    for (const fault of this.#all.splice(0)) fault.clear();
  }
}
