// Makes up the next steps. Each sequence keeps to one tool, a few calls and some of the features, so
// that those meet often, and it looks at the model so that most steps have something to act on.
import type { Hold, Model } from "./model.ts";
import type { Ask, Step } from "./steps.ts";
import {
  CALLERS,
  type Call,
  type Caller,
  FINANCE_GROUPS,
  MANAGER,
  PEOPLE,
  type Policy,
  RULES,
  type RuleName,
  TOOLS,
  type Tool,
} from "./world.ts";

const ALL_TOOLS = Object.keys(TOOLS) as Tool[];
const ALL_CALLERS = Object.keys(CALLERS) as Caller[];
const ALL_RULES = Object.keys(RULES) as RuleName[];
const FIRST_RULES: RuleName[] = [
  ...["allow", "allow", "limit", "limit", "ask", "quorum", "quorum"],
  ...["grant", "grant", "grant", "grant", "narrow grant", "finance"],
] as RuleName[];
const ROOTS = ["/home/dev/shop", "/home/dev/blog"];
const WORDINGS = [0, 1, 2];
const KEYS = ["k1", "k2", "k3"];
const WAITS = [1, 4, 6, 6, 14, 16, 16, 16, 61, 121, 241];
const QUESTIONS = ["Drop STAGING?", "Drop PRODUCTION?"];

export interface Chance {
  odds(share: number): boolean;
  pick<T>(items: readonly T[]): T;
}

type Move = [weight: number, make: () => Step | Step[] | undefined];

/** The edit of the policy that gives a call this rule, and the one that takes it back. */
function ruleForAWhile(
  model: Model,
  { tool }: Call,
  rule: RuleName,
): [Step, Step] {
  return [
    { kind: "policy", tool, rule },
    { kind: "policy", tool, rule: model.policy[tool] },
  ];
}

export class Generator {
  readonly policy: Policy;
  readonly #odds: Chance["odds"];
  readonly #pick: Chance["pick"];
  readonly #tool: Tool;
  readonly #rules: RuleName[];
  readonly #hasHooks: boolean;
  readonly #hasEdits: boolean;
  readonly #asked: Ask[] = [];
  #jobs = 0;
  /** Each as many times as its weight. */
  #moves?: Move[1][];

  constructor({ odds, pick }: Chance) {
    this.#odds = odds;
    this.#pick = pick;
    this.#tool = this.#pick(ALL_TOOLS);
    const first = this.#pick(FIRST_RULES);
    this.#rules = [first, this.#pick(ALL_RULES), this.#pick(ALL_RULES)];
    this.policy = { mail: "ask", refund: "ask", shell: "ask" };
    this.policy[this.#tool] = first;
    this.#hasHooks = this.#odds(0.35);
    this.#hasEdits = this.#odds(0.35);
  }

  next(model: Model): Step[] {
    this.#moves ??= this.#chooseMoves(model).flatMap(([weight, make]) =>
      Array(weight).fill(make),
    );
    return [this.#pick(this.#moves)() ?? []].flat();
  }

  /** Mostly one of the last few. */
  #recent<T>(items: T[]): T | undefined {
    return this.#pick(this.#odds(0.75) ? items.slice(-2) : items);
  }

  #newCall(): Call {
    return {
      caller: this.#odds(0.9) ? "dev's agent" : this.#pick(ALL_CALLERS),
      tool: this.#odds(0.97) ? this.#tool : this.#pick(ALL_TOOLS),
      subject: this.#pick([0, 0, 1, 1, 2, 3]),
      wording: this.#pick([0, 0, 0, 1, 1, 2]),
      root: this.#hasHooks ? ROOTS[Number(this.#odds(0.1))] : undefined,
    };
  }

  #knownCall(): Call {
    return this.#recent(this.#asked)?.call ?? this.#newCall();
  }

  #ask(call: Call, more: Partial<Ask> = {}): Ask {
    const ask: Ask = {
      kind: "ask",
      call,
      key: this.#odds(0.6) ? this.#pick(KEYS) : undefined,
      again: this.#odds(0.25),
      acceptsEdits: this.#hasEdits && this.#odds(0.85),
      via: call.root ? "hook" : undefined,
      twice: this.#odds(0.05),
      ...more,
    };
    this.#asked.push(ask);
    return ask;
  }

  /** A press by someone who may decide, on a hold in one of these states, and now and then any other. */
  #press(model: Model, ...statuses: string[]) {
    const fitting = model.holds.filter(
      ({ status }) => statuses.includes(status) || this.#odds(0.04),
    );
    const hold = this.#recent(fitting);
    if (!hold) return undefined;
    const deciders = model
      .decidersOf(hold.rule ?? RULES.ask, hold.call)
      .filter((person) => person !== undefined);
    const isStale = hold.staleRound && this.#odds(0.2);
    return {
      ...this.#target(model, hold),
      person: this.#pick(this.#odds(0.9) ? deciders : PEOPLE),
      card: isStale ? "stale" : this.#pick(["current", undefined] as const),
    } as const;
  }

  #target(model: Model, hold: Hold) {
    const { call, job } = hold;
    return { call, job, older: model.holdOf(hold) !== hold };
  }

  #chooseMoves(model: Model): Move[] {
    const some = (share: number, moves: Move[]) =>
      this.#odds(share) ? moves : [];
    const first = RULES[this.#rules[0]];
    return [
      ...this.#basicMoves(model),
      ...this.#comebacks(model),
      ...some(this.#hasHooks ? 1 : 0, this.#proxyMoves(model)),
      ...some("grant" in first ? 0.95 : 0.3, this.#grantMoves(model)),
      ...some(first.verdict === "ask" ? 0.4 : 0.8, this.#pauseMoves(model)),
      ...some(0.5, this.#meetings(model)),
      ...some(0.5, this.#undoMoves(model)),
      ...some(0.5, this.#interruptions(model)),
      ...some(0.4, this.#fileEdits()),
      ...some(0.2, this.#historyMoves(model)),
      ...some(0.15, this.#queueMoves(model)),
      ...some(0.12, this.#batchMoves(model)),
      ...some(0.1, this.#questionMoves()),
      ...some(0.1, this.#prying()),
      ...some(0.7, [[5, () => ({ kind: "wait", minutes: this.#pick(WAITS) })]]),
      ...some(0.1, [[2, () => ({ kind: "tick" })]]),
    ];
  }

  #basicMoves(model: Model): Move[] {
    const vote = (kind: "approve" | "deny") => {
      const press = this.#press(model, "pending");
      const isEdit = kind === "approve" && this.#hasEdits && this.#odds(0.5);
      const edit = isEdit ? this.#pick(WORDINGS) : undefined;
      return press && { kind, ...press, edit, withReceipt: this.#odds(0.2) };
    };
    const repeat = () => {
      const earlier = this.#recent(this.#asked);
      return earlier && this.#ask(earlier.call, earlier);
    };
    const followUp = (statuses: string[]) => {
      const holds = model.holds.filter(
        ({ status, job }) => !job && statuses.includes(status),
      );
      const hold = this.#recent(holds);
      if (!hold) return undefined;
      const named = this.#odds(0.3);
      const { older } = this.#target(model, hold);
      return this.#ask(hold.call, { named, older: named && older });
    };
    const nearRepeat = () =>
      this.#ask({ ...this.#knownCall(), wording: this.#pick(WORDINGS) });
    const report = () => {
      const call = this.#recent(model.yeses)?.sent;
      return call && ({ kind: "report", call, ok: this.#odds(0.7) } as const);
    };
    return [
      [8, () => this.#ask(this.#newCall())],
      [9, repeat],
      [4, nearRepeat],
      [10, () => followUp(["approved"])],
      [6, () => followUp(["pending", "denied", "used", "lapsed", "expired"])],
      [12, () => vote("approve")],
      [this.#pick([1, 4, 8]), () => vote("deny")],
      [2, report],
    ];
  }

  /** Requests that try what a person refused, or a yes that was given before. */
  #comebacks(model: Model): Move[] {
    const refused = () => {
      const call = this.#recent(model.refusals)?.hold.call;
      const isNear = this.#odds(0.3);
      const wording = isNear ? this.#pick(WORDINGS) : call?.wording;
      return call && this.#ask({ ...call, wording: wording ?? 0 });
    };
    return [
      [7, refused],
      [4, () => this.#retry(model)],
    ];
  }

  #retry(model: Model): Ask | undefined {
    const yes = this.#recent(model.yeses);
    if (!yes) return undefined;
    if (!yes.isHandedOver || this.#odds(0.4))
      return this.#ask(yes.sent, { key: yes.key });
    const more = { via: "proxy", key: this.#pick(KEYS) } as const;
    return this.#ask({ ...yes.ran, root: undefined }, more);
  }

  /** What can become of a call once it is held. */
  #fate(call: Call): Step[] {
    const press = { call, person: MANAGER };
    const approve = { kind: "approve", ...press } as const;
    const deny = { kind: "deny", ...press } as const;
    const undo = { kind: "undo", ...press } as const;
    const edit = { ...approve, edit: this.#pick(WORDINGS) };
    return this.#pick<Step[]>([
      [],
      [approve],
      [deny],
      [deny],
      [approve, undo],
      [deny, undo],
      [{ kind: "lose history", late: this.#odds(0.4) }, { kind: "settle" }],
      [edit, this.#ask(call, { acceptsEdits: true })],
      [approve, { ...approve, person: "cfo" }, { ...undo, how: "own" }],
    ]);
  }

  /** What can come between a yes and its repeat. */
  #setback(model: Model, call: Call): Step[] {
    const ask = this.#ask(call, { again: true, key: undefined });
    const [block, unblock] = ruleForAWhile(model, call, "block");
    return this.#pick<Step[]>([
      [block, ask, unblock],
      [ask, { kind: "deny", call, person: MANAGER }],
      [ask, ...this.#fate(call)],
      [{ kind: "revoke", call: model.grants.at(-1)?.from ?? call }],
    ]);
  }

  /** Runs of steps in which two features meet, which single steps would seldom make. */
  #meetings(model: Model): Move[] {
    const heldForAWhile = (): Step[] => {
      const known = this.#pick([model.grants.at(-1)?.from, this.#knownCall()]);
      const call = known ?? this.#newCall();
      const [hold, release] = this.#pick<[Step, Step]>([
        [{ kind: "pause" }, { kind: "resume" }],
        [{ kind: "pause" }, { kind: "resume" }],
        ruleForAWhile(model, call, "ask"),
      ]);
      const ask = this.#ask(call, { again: true, acceptsEdits: true });
      const last = this.#pick([call, call, this.#newCall()]);
      return [hold, ask, ...this.#fate(call), release, this.#ask(last)];
    };
    const grantBeside = (): Step[] | undefined => {
      const call = this.#newCall();
      if (!model.ruleFor(call).grant) return undefined;
      const other = { ...call, subject: (call.subject + 1) % 4 };
      const interrupt = [{ kind: "cancel", call } as const, this.#ask(call)];
      return [
        this.#ask(call, { acceptsEdits: true }),
        ...this.#fate(call),
        this.#ask(other),
        { kind: "grant", call: other, person: MANAGER, minutes: 480 },
        ...this.#pick([[], interrupt, [...interrupt, ...interrupt]]),
        this.#ask({ ...call, wording: this.#pick([call.wording, 1]) }),
      ];
    };
    const beforeRetry = (): Step[] | undefined => {
      const call = model.yeses.at(-1)?.sent;
      const retry = this.#retry(model);
      if (!call || !retry) return undefined;
      return [...this.#setback(model, call), retry];
    };
    return [
      [3, heldForAWhile],
      [3, grantBeside],
      [3, beforeRetry],
    ];
  }

  #proxyMoves(model: Model): Move[] {
    const viaProxy = () => {
      const call = this.#recent(model.yeses)?.ran ?? this.#knownCall();
      const more = { via: "proxy", key: this.#pick(KEYS) } as const;
      return this.#ask({ ...call, root: undefined }, more);
    };
    const handOver = (): Step[] => {
      const call = this.#newCall();
      const hook = this.#ask(call, { key: this.#pick(KEYS), again: true });
      const votes = [MANAGER, "cfo"].map(
        (person) => ({ kind: "approve", call, person }) as const,
      );
      const asked =
        model.ruleFor(call).verdict === "ask" ? [hook, ...votes] : [];
      const proxy = {
        ...hook,
        call: { ...call, root: undefined },
        via: "proxy",
      } as const;
      return [...asked, hook, ...this.#setback(model, call), proxy];
    };
    return [
      [8, viaProxy],
      [3, handOver],
    ];
  }

  #grantMoves(model: Model): Move[] {
    const grant = (): Step[] | undefined => {
      const press = this.#press(model, "pending");
      if (!press) return undefined;
      const { card: _card, ...reader } = press;
      const minutes = this.#pick([15, 60, 480, 480]);
      if (this.#odds(0.65)) return [{ kind: "grant", ...press, minutes }];
      return [
        { kind: "read", ...reader },
        ...(this.#odds(0.5) ? this.next(model) : [this.#ask(this.#newCall())]),
        { kind: "grant", ...press, minutes, withOffer: this.#odds(0.5) },
      ];
    };
    const revoke = () => {
      const call = this.#recent(model.grants)?.from;
      return call && ({ kind: "revoke", call } as const);
    };
    return [
      [8, grant],
      [1, revoke],
    ];
  }

  #pauseMoves(model: Model): Move[] {
    const toggle = (): Step => {
      if (model.pauses.length > 0 && this.#odds(0.9)) return { kind: "resume" };
      return {
        kind: "pause",
        block: this.#odds(0.2),
        agent: this.#odds(0.2) ? this.#pick(["support", "sales"]) : undefined,
        tool: this.#odds(0.15) ? this.#pick(ALL_TOOLS) : undefined,
        minutes: this.#odds(0.2) ? 5 : undefined,
      };
    };
    const resume = () => (model.pauses.length > 0 ? toggle() : undefined);
    return [
      [7, toggle],
      [3, resume],
    ];
  }

  #undoMoves(model: Model): Move[] {
    const undo = (...statuses: string[]) => {
      const press = this.#press(model, ...statuses);
      const how = this.#pick([undefined, "own", "own", "receipt"] as const);
      return press && ({ kind: "undo", ...press, how } as const);
    };
    const undoOneOfTwo = (): Step[] | undefined => {
      const hold = model.holds.findLast(
        ({ status, rule }) => status === "pending" && rule?.needsTwo,
      );
      if (!hold) return undefined;
      const target = this.#target(model, hold);
      return [
        ...model.finance.map(
          (person) => ({ kind: "approve", ...target, person }) as const,
        ),
        {
          kind: "undo",
          ...target,
          person: this.#pick(model.finance),
          how: "own",
        },
      ];
    };
    return [
      [8, () => undo("approved", "denied")],
      [1, () => undo("pending")],
      [2, undoOneOfTwo],
    ];
  }

  /** An agent that is interrupted cancels its call, and then often asks again. */
  #interruptions(model: Model): Move[] {
    const interrupt = (): Step[] | undefined => {
      const press = this.#press(model, "pending", "approved");
      if (!press) return undefined;
      const { call, job } = press;
      const cancel = { kind: "cancel", call, job } as const;
      if (job || this.#odds(0.3)) return [cancel];
      const once = [cancel, this.#ask(call)];
      return this.#odds(0.5) ? once : [...once, ...once];
    };
    return [[4, interrupt]];
  }

  #fileEdits(): Move[] {
    const policy = (): Step => ({
      kind: "policy",
      tool: this.#odds(0.9) ? this.#tool : this.#pick(ALL_TOOLS),
      rule: this.#pick(this.#rules),
      late: this.#odds(0.4),
    });
    const team = (): Step => ({
      kind: "team",
      finance: this.#pick(FINANCE_GROUPS),
      late: this.#odds(0.4),
    });
    const usesGroup = this.#rules.some((name) => "isForFinance" in RULES[name]);
    return [
      [7, policy],
      [usesGroup ? 4 : 1, team],
    ];
  }

  #historyMoves(model: Model): Move[] {
    return [
      [3, () => ({ kind: "lose history", late: this.#odds(0.4) })],
      [10, () => (model.isHistoryLost ? { kind: "settle" } : undefined)],
    ];
  }

  #queueMoves(model: Model): Move[] {
    const send = (): Step => {
      const earlier = this.#recent(model.holds.filter(({ job }) => job));
      if (earlier?.job && this.#odds(0.25))
        return { kind: "job", call: earlier.call, job: earlier.job };
      const isDuplicate = earlier && this.#odds(0.6);
      const call = isDuplicate ? earlier.call : this.#knownCall();
      return { kind: "job", call, job: `job-${++this.#jobs}` };
    };
    return [[10, send]];
  }

  #batchMoves(model: Model): Move[] {
    const burst = () =>
      [0, 1, 2, 3].map((subject) => this.#ask({ ...this.#newCall(), subject }));
    const review = (): Step[] | undefined => {
      const press = this.#press(model, "pending");
      if (!press) return undefined;
      const { card: _card, ...reader } = press;
      const action = this.#odds(0.7) ? "approve" : "deny";
      return [
        { kind: "review batch", ...reader },
        ...this.next(model),
        ...this.next(model),
        { kind: "decide batch", person: press.person, action },
      ];
    };
    return [
      [5, burst],
      [6, review],
    ];
  }

  #questionMoves(): Move[] {
    const person = () => this.#pick([MANAGER, "dev"]);
    const ask = (): Step => ({
      kind: "question",
      words: QUESTIONS[Number(this.#odds(0.3))],
      key: this.#odds(0.7) ? "confirm" : undefined,
    });
    const answer = (): Step => ({
      kind: "answer",
      person: person(),
      answer: this.#pick(["yes", "yes", "no", "drop", "reopen"] as const),
      stale: this.#odds(0.15),
    });
    const undo = (): Step => ({
      kind: "undo answer",
      person: person(),
      older: this.#odds(0.3),
    });
    return [
      [15, ask],
      [25, answer],
      [15, undo],
    ];
  }

  #prying(): Move[] {
    const by = () => this.#pick(ALL_CALLERS);
    return [[6, () => ({ kind: "pry", by: by(), call: this.#knownCall() })]];
  }
}
