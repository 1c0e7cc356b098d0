// What a sequence can do next. It gets only some of the features, so that none drowns the others, and
// its moves look at the model, so that most steps have something to act on.
import {
  ALL_CALLERS,
  ALL_TOOLS,
  type Choices,
  KEYS,
  type Move,
  WORDINGS,
} from "./choices.ts";
import { meetings, retry, setback } from "./meetings.ts";
import type { Model } from "./model.ts";
import type { Job, Step } from "./steps.ts";
import { dialogMoves, sessionMoves } from "./terminal-moves.ts";
import {
  type Call,
  COVERS,
  FINANCE_GROUPS,
  MANAGER,
  PEOPLE,
  ROOTS,
  RULES,
} from "./world.ts";

const WAITS = [1, 4, 6, 6, 14, 16, 16, 16, 61, 121, 241];
const QUESTIONS = ["Drop STAGING?", "Drop PRODUCTION?"];

export function chooseMoves(choose: Choices, model: Model): Move[] {
  const some = (share: number, moves: Move[]) =>
    choose.odds(share) ? moves : [];
  const first = RULES[choose.rules[0]];
  return [
    ...basicMoves(choose, model),
    ...comebacks(choose, model),
    ...some(choose.hasHooks ? 1 : 0, proxyMoves(choose, model)),
    ...some(choose.hasTerminal ? 1 : 0, dialogMoves(choose, model)),
    ...some(choose.hasTerminal ? 0.4 : 0.12, sessionMoves(choose, model)),
    ...some("grant" in first ? 0.95 : 0.3, grantMoves(choose, model)),
    ...some("grant" in first ? 0.3 : 0.05, alwaysMoves(choose, model)),
    ...some(first.verdict === "ask" ? 0.4 : 0.8, pauseMoves(choose, model)),
    ...some(0.5, meetings(choose, model)),
    ...some(0.5, undoMoves(choose, model)),
    ...some(0.5, interruptions(choose, model)),
    ...some(0.4, fileEdits(choose)),
    ...some("isForFinance" in first ? 0.7 : 0.2, coverMoves(choose, model)),
    ...some(0.2, historyMoves(choose, model)),
    ...some(0.3, queueMoves(choose, model)),
    ...some(0.12, batchMoves(choose, model)),
    ...some(0.1, questionMoves(choose)),
    ...some(0.1, prying(choose)),
    ...some(0.7, [[5, () => ({ kind: "wait", minutes: choose.pick(WAITS) })]]),
    ...some(0.1, [[2, () => ({ kind: "tick" })]]),
  ];
}

function basicMoves(choose: Choices, model: Model): Move[] {
  const vote = (kind: "approve" | "deny") => {
    const press = choose.press(model, "pending");
    const isEdit = kind === "approve" && choose.hasEdits && choose.odds(0.5);
    const edit = isEdit ? choose.pick(WORDINGS) : undefined;
    return press && { kind, ...press, edit, withReceipt: choose.odds(0.2) };
  };
  const repeat = () => {
    const earlier = choose.earlierAsk();
    return earlier && choose.ask(earlier.call, earlier);
  };
  const followUp = (statuses: string[]) => {
    const holds = model.holds.filter(
      ({ status, job }) => !job && statuses.includes(status),
    );
    const hold = choose.recent(holds);
    if (!hold) return undefined;
    const named = choose.odds(0.3);
    const { older } = choose.target(model, hold);
    return choose.ask(hold.call, { named, older: named && older });
  };
  const nearRepeat = () =>
    choose.ask({ ...choose.knownCall(), wording: choose.pick(WORDINGS) });
  const report = () => {
    const call = choose.recent(model.yeses)?.sent;
    return call && ({ kind: "report", call, ok: choose.odds(0.7) } as const);
  };
  return [
    [8, () => choose.ask(choose.newCall())],
    [9, repeat],
    [4, nearRepeat],
    [10, () => followUp(["approved"])],
    [6, () => followUp(["pending", "denied", "used", "lapsed", "expired"])],
    [12, () => vote("approve")],
    [choose.pick([1, 4, 8]), () => vote("deny")],
    [2, report],
  ];
}

/** Requests that try what a person refused, or a yes that was given before. */
function comebacks(choose: Choices, model: Model): Move[] {
  const refused = () => {
    const call = choose.recent(model.refusals)?.hold.call;
    const isNear = choose.odds(0.3);
    const wording = isNear ? choose.pick(WORDINGS) : call?.wording;
    return call && choose.ask({ ...call, wording: wording ?? 0 });
  };
  return [
    [7, refused],
    [4, () => retry(choose, model)],
  ];
}

function proxyMoves(choose: Choices, model: Model): Move[] {
  const viaProxy = () => {
    const call = choose.recent(model.yeses)?.ran ?? choose.knownCall();
    const more = { via: "proxy", key: choose.pick(KEYS) } as const;
    return choose.ask({ ...call, root: undefined }, more);
  };
  const handOver = (): Step[] => {
    const call = choose.newCall();
    const hook = choose.ask(call, { key: choose.pick(KEYS), again: true });
    const votes = [MANAGER, "cfo"].map(
      (person) => ({ kind: "approve", call, person }) as const,
    );
    const asked = model.ruleFor(call).verdict === "ask" ? [hook, ...votes] : [];
    const proxy = {
      ...hook,
      call: { ...call, root: undefined },
      via: "proxy",
    } as const;
    return [...asked, hook, ...setback(choose, model, call), proxy];
  };
  return [
    [8, viaProxy],
    [3, handOver],
  ];
}

function grantMoves(choose: Choices, model: Model): Move[] {
  const grant = (): Step[] | undefined => {
    const press = choose.press(model, "pending");
    if (!press) return undefined;
    const { card: _card, ...reader } = press;
    const minutes = choose.pick([15, 60, 480, 480]);
    if (choose.odds(0.65)) return [{ kind: "grant", ...press, minutes }];
    return [
      { kind: "read", ...reader },
      ...(choose.odds(0.5) ? choose.steps() : [choose.ask(choose.newCall())]),
      { kind: "grant", ...press, minutes, withOffer: choose.odds(0.5) },
    ];
  };
  const revoke = () => {
    const call = choose.recent(model.grants)?.from;
    return call && ({ kind: "revoke", call } as const);
  };
  const denyItsCall = (): Step[] | undefined => {
    const call = choose.recent(model.grants)?.from;
    if (!call) return undefined;
    const ask = choose.ask(call, { again: true, key: undefined });
    const deny = { kind: "deny", call, person: MANAGER } as const;
    return [{ kind: "pause" }, ask, deny, { kind: "resume" }, ask];
  };
  /** A like call is held while the person reads the sentence, and then comes from a worktree. */
  const whileReading = (): Step[] => {
    const call = { ...choose.newCall(), root: ROOTS[0] };
    const like = { ...call, wording: (call.wording + 1) % WORDINGS.length };
    const press = { call, person: MANAGER };
    return [
      choose.ask(call),
      { kind: "read", ...press },
      choose.ask(like),
      { kind: "grant", ...press, minutes: 60 },
      choose.ask({ ...like, root: ROOTS[2] }),
    ];
  };
  return [
    [8, grant],
    [1, whileReading],
    [1, denyItsCall],
    [1, revoke],
  ];
}

function alwaysMoves(choose: Choices, model: Model): Move[] {
  const always = (): Step[] | undefined => {
    const press = choose.press(model, "pending");
    if (!press) return undefined;
    const { card: _card, ...reader } = press;
    return [
      ...(choose.odds(0.9) ? [{ kind: "read", ...reader } as const] : []),
      ...(choose.odds(0.3) ? choose.steps() : []),
      { kind: "always", ...press, byAgent: choose.odds(0.1) },
    ];
  };
  /** A like call is denied before the rule is added, or a pause comes after. */
  const againstNo = (): Step[] => {
    const call = choose.newCall();
    const other = { ...call, wording: (call.wording + 1) % WORDINGS.length };
    const press = { call: other, person: MANAGER };
    const isDenied = choose.odds(0.5);
    const denial = { kind: "deny", call, person: MANAGER } as const;
    return [
      ...(isDenied ? [choose.ask(call), denial] : []),
      choose.ask(other),
      { kind: "read", ...press },
      { kind: "always", ...press, byAgent: true },
      { kind: "always", ...press },
      ...(isDenied ? [] : [{ kind: "pause" } as const]),
      choose.ask(call),
      { kind: "resume" },
    ];
  };
  return [
    [8, always],
    [3, againstNo],
    [1, () => ({ kind: "delete always", late: choose.odds(0.4) })],
  ];
}

function pauseMoves(choose: Choices, model: Model): Move[] {
  const toggle = (): Step => {
    if (model.pauses.length > 0 && choose.odds(0.9)) return { kind: "resume" };
    const tool = choose.odds(0.7) ? choose.tool : choose.pick(ALL_TOOLS);
    const only = choose.pick([
      undefined,
      "the tool",
      "the tool",
      "another tool",
    ] as const);
    return {
      kind: "pause",
      block: choose.odds(0.2),
      agent: choose.odds(0.2) ? choose.pick(["support", "sales"]) : undefined,
      ...(choose.odds(0.3) && { tool, only }),
      minutes: choose.odds(0.2) ? 5 : undefined,
    };
  };
  const resume = () => (model.pauses.length > 0 ? toggle() : undefined);
  return [
    [7, toggle],
    [3, resume],
  ];
}

function undoMoves(choose: Choices, model: Model): Move[] {
  const undo = (...statuses: string[]) => {
    const press = choose.press(model, ...statuses);
    const how = choose.pick([undefined, "own", "own", "receipt"] as const);
    return press && ({ kind: "undo", ...press, how } as const);
  };
  const undoOneOfTwo = (): Step[] | undefined => {
    const hold = model.holds.findLast(
      ({ status, rule }) => status === "pending" && rule?.needsTwo,
    );
    if (!hold) return undefined;
    const target = choose.target(model, hold);
    return [
      ...model.finance.map(
        (person) => ({ kind: "approve", ...target, person }) as const,
      ),
      {
        kind: "undo",
        ...target,
        person: choose.pick(model.finance),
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
function interruptions(choose: Choices, model: Model): Move[] {
  const interrupt = (): Step[] | undefined => {
    const press = choose.press(model, "pending", "approved");
    if (!press) return undefined;
    const { call, job } = press;
    const cancel = { kind: "cancel", call, job } as const;
    if (job || choose.odds(0.3)) return [cancel];
    const once = [cancel, choose.ask(call)];
    return choose.odds(0.5) ? once : [...once, ...once];
  };
  return [[4, interrupt]];
}

function fileEdits(choose: Choices): Move[] {
  const policy = (): Step => ({
    kind: "policy",
    tool: choose.odds(0.9) ? choose.tool : choose.pick(ALL_TOOLS),
    rule: choose.pick(choose.rules),
    late: choose.odds(0.4),
  });
  const team = (): Step => ({
    kind: "team",
    finance: choose.pick(FINANCE_GROUPS),
    late: choose.odds(0.4),
  });
  const usesGroup = choose.rules.some((name) => "isForFinance" in RULES[name]);
  return [
    [7, policy],
    [usesGroup ? 4 : 1, team],
  ];
}

function coverMoves(choose: Choices, model: Model): Move[] {
  const away = (person = choose.pick(PEOPLE)): Step => ({
    kind: "away",
    person,
    minutes: choose.pick([undefined, undefined, 5]),
  });
  const back = (person = choose.pick(PEOPLE)): Step => ({
    kind: "back",
    person,
  });
  const covers = (): Step => ({
    kind: "covers",
    covers: choose.pick([...COVERS.keys()]),
    late: choose.odds(0.4),
  });
  const bothVote = (): Step[] | undefined => {
    const press = choose.press(model, "pending");
    const cover = press && model.covers[press.person];
    if (!cover) return undefined;
    const { person } = press;
    const voters = choose.odds(0.5) ? [cover, person] : [person, cover];
    const [first, second] = voters.map(
      (one) => ({ ...press, kind: "approve", person: one }) as const,
    );
    const between = choose.pick([[], [], [back(person)], [covers()]]);
    return [away(person), first, ...between, second];
  };
  const coverActs = (): Step[] | undefined => {
    const call = choose.newCall();
    const person = model.covers[MANAGER];
    const act = model.ruleFor(call).grant
      ? ({ kind: "grant", call, person, minutes: 60 } as const)
      : ({
          kind: "approve",
          call,
          person,
          edit: choose.pick(WORDINGS),
        } as const);
    const ask = choose.ask(call, { acceptsEdits: true });
    const then = choose.pick([back(MANAGER), covers()]);
    return [away(MANAGER), ask, act, then, ask];
  };
  return [
    [3, coverActs],
    [4, away],
    [2, back],
    [2, covers],
    [5, bothVote],
  ];
}

function historyMoves(choose: Choices, model: Model): Move[] {
  return [
    [3, () => ({ kind: "lose history", late: choose.odds(0.4) })],
    [10, () => (model.isHistoryLost ? { kind: "settle" } : undefined)],
  ];
}

function queueMoves(choose: Choices, model: Model): Move[] {
  let jobs = 0;
  const newJob = (call: Call): Job => ({
    kind: "job",
    call,
    job: `job-${++jobs}`,
    acceptsAllow: choose.odds(0.7),
    acceptsEdits: choose.hasEdits && choose.odds(0.85),
  });
  const send = (): Step => {
    const earlier = choose.recent(
      [
        ...model.yeses.map(({ job, sent }) => ({ job, call: sent })),
        ...model.holds,
      ].filter(({ job }) => job),
    );
    if (earlier?.job && choose.odds(0.25))
      return { ...newJob(earlier.call), job: earlier.job };
    if (earlier && choose.odds(0.5)) return newJob(earlier.call);
    return newJob(choose.odds(0.5) ? choose.knownCall() : choose.newCall());
  };
  /** A job is held by a pause and refused, and the same call comes again, perhaps much later. */
  const afterRefusal = (): Step[] => {
    const first = newJob(choose.newCall());
    const { call, job } = first;
    const edit = choose.pick(WORDINGS);
    const press = { call, job, person: MANAGER };
    return [
      { kind: "pause" },
      { ...first, acceptsEdits: true },
      choose.odds(0.6)
        ? { kind: "deny", ...press }
        : { kind: "approve", ...press, edit },
      { kind: "resume" },
      ...[0, 1].flatMap((): Step[] => [
        { kind: "wait", minutes: choose.pick([1, 241]) },
        newJob(call),
      ]),
    ];
  };
  return [
    [22, send],
    [2, afterRefusal],
  ];
}

function batchMoves(choose: Choices, model: Model): Move[] {
  const burst = () =>
    [0, 1, 2, 3].map((subject) => choose.ask({ ...choose.newCall(), subject }));
  const review = (): Step[] | undefined => {
    const press = choose.press(model, "pending");
    if (!press) return undefined;
    const { card: _card, ...reader } = press;
    const action = choose.odds(0.7) ? "approve" : "deny";
    return [
      { kind: "review batch", ...reader },
      ...choose.steps(),
      ...choose.steps(),
      { kind: "decide batch", person: press.person, action },
    ];
  };
  return [
    [5, burst],
    [6, review],
  ];
}

function questionMoves(choose: Choices): Move[] {
  const person = () => choose.pick([MANAGER, "dev"]);
  const ask = (): Step => ({
    kind: "question",
    words: QUESTIONS[Number(choose.odds(0.3))],
    key: choose.odds(0.7) ? "confirm" : undefined,
  });
  const answer = (): Step => ({
    kind: "answer",
    person: person(),
    answer: choose.pick(["yes", "yes", "no", "drop", "reopen"] as const),
    stale: choose.odds(0.15),
  });
  const undo = (): Step => ({
    kind: "undo answer",
    person: person(),
    older: choose.odds(0.3),
  });
  return [
    [15, ask],
    [25, answer],
    [15, undo],
  ];
}

function prying(choose: Choices): Move[] {
  const by = () => choose.pick(ALL_CALLERS);
  return [[6, () => ({ kind: "pry", by: by(), call: choose.knownCall() })]];
}
