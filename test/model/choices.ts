// The random choices of one sequence. It keeps to one tool and a few calls, so that its steps meet often.
import type { Hold, Model } from "./model.ts";
import type { Ask, Step } from "./steps.ts";
import {
  CALLERS,
  type Call,
  type Caller,
  PEOPLE,
  type Policy,
  ROOTS,
  RULES,
  type RuleName,
  TOOLS,
  type Tool,
} from "./world.ts";

export const ALL_TOOLS = Object.keys(TOOLS) as Tool[];
export const ALL_CALLERS = Object.keys(CALLERS) as Caller[];
const ALL_RULES = Object.keys(RULES) as RuleName[];
const FIRST_RULES: RuleName[] = [
  ...["allow", "allow", "limit", "limit", "ask", "quorum", "quorum"],
  ...["grant", "grant", "grant", "grant", "narrow grant", "finance"],
] as RuleName[];
export const WORDINGS = [0, 1, 2];
export const KEYS = ["k1", "k2", "k3"];

export interface Chance {
  odds(share: number): boolean;
  pick<T>(items: readonly T[]): T;
}

export type Move = [weight: number, make: () => Step | Step[] | undefined];

export class Choices {
  readonly odds: Chance["odds"];
  readonly pick: Chance["pick"];
  readonly tool: Tool;
  /** The rules that its tool can have, beginning with the one in `policy`. */
  readonly rules: RuleName[];
  readonly policy: Policy;
  readonly hasHooks: boolean;
  readonly hasEdits: boolean;
  readonly hasTerminal: boolean;
  readonly #asked: Ask[] = [];
  /** Each as many times as its weight. */
  readonly #moves: Move[1][] = [];

  constructor({ odds, pick }: Chance) {
    this.odds = odds;
    this.pick = pick;
    this.tool = pick(ALL_TOOLS);
    this.rules = [pick(FIRST_RULES), pick(ALL_RULES), pick(ALL_RULES)];
    this.policy = { mail: "ask", refund: "ask", shell: "ask" };
    this.policy[this.tool] = this.rules[0];
    this.hasHooks = odds(0.35);
    this.hasEdits = odds(0.35);
    this.hasTerminal = odds(this.hasHooks ? 0.45 : 0.2);
  }

  addMoves(moves: Move[]): void {
    for (const [weight, make] of moves)
      this.#moves.push(...Array(weight).fill(make));
  }

  /** None if the move that came up has nothing to act on. */
  steps(): Step[] {
    return [this.pick(this.#moves)() ?? []].flat();
  }

  earlierAsk(): Ask | undefined {
    return this.recent(this.#asked);
  }

  /** Mostly one of the last few. */
  recent<T>(items: T[]): T | undefined {
    return this.pick(this.odds(0.75) ? items.slice(-2) : items);
  }

  newCall(): Call {
    return {
      caller: this.odds(0.9) ? "dev's agent" : this.pick(ALL_CALLERS),
      tool: this.odds(0.97) ? this.tool : this.pick(ALL_TOOLS),
      subject: this.pick([0, 0, 1, 1, 2, 3]),
      wording: this.pick([0, 0, 0, 1, 1, 2]),
      root: this.hasHooks
        ? ROOTS[this.odds(0.15) ? this.pick([1, 2]) : 0]
        : undefined,
    };
  }

  knownCall(): Call {
    return this.earlierAsk()?.call ?? this.newCall();
  }

  ask(call: Call, more: Partial<Ask> = {}): Ask {
    const ask: Ask = {
      kind: "ask",
      call,
      key: this.odds(0.6) ? this.pick(KEYS) : undefined,
      again: this.odds(0.25),
      acceptsEdits: this.hasEdits && this.odds(0.85),
      via: call.root ? "hook" : undefined,
      atTerminal: this.hasTerminal && this.odds(0.6),
      prompted: this.hasTerminal && this.odds(0.15),
      twice: this.odds(0.05),
      ...more,
    };
    this.#asked.push(ask);
    return ask;
  }

  /** A press by someone who may decide, on a hold in one of these states, and now and then any other. */
  press(model: Model, ...statuses: string[]) {
    const fitting = model.holds.filter(
      ({ status }) => statuses.includes(status) || this.odds(0.04),
    );
    const hold = this.recent(fitting);
    if (!hold) return undefined;
    const deciders = PEOPLE.filter(
      (one) =>
        model.placesToDeny(one, hold.rule ?? RULES.ask, hold.call).length > 0,
    );
    const isStale = hold.staleRound && this.odds(0.2);
    return {
      ...this.target(model, hold),
      person: this.pick(this.odds(0.9) ? deciders : PEOPLE),
      card: isStale ? "stale" : this.pick(["current", undefined] as const),
    } as const;
  }

  target(model: Model, hold: Hold) {
    const { call, job } = hold;
    return { call, job, older: model.holdOf(hold) !== hold };
  }
}
