// What a coding agent's hook can send about its dialog and its session, in the usual order and in any other.
import { ALL_CALLERS, type Choices, type Move, WORDINGS } from "./choices.ts";
import { fate } from "./meetings.ts";
import type { Model } from "./model.ts";
import type { DialogStep, SessionStep, Step, Target } from "./steps.ts";
import { type Call, MANAGER, ROOTS } from "./world.ts";

const ANSWERS = ["yes", "yes", "ran", "ran", "no"] as const;
const HEARING = ["started", "working", "finished"] as const;
const STATES = [...HEARING, ...HEARING, "stuck", "ended", "closed"] as const;
const SESSION_IDS = ["a", "a", "a", "b", "in a worktree", "elsewhere"] as const;

const dialog = (target: Target, step: DialogStep): Step => ({
  kind: "dialog",
  ...target,
  step,
});

export function dialogMoves(choose: Choices, model: Model): Move[] {
  const shown = (call: Call) => [
    choose.ask(call, { again: true, atTerminal: true, acceptsEdits: true }),
    dialog({ call }, "open"),
  ];
  const answer = (call: Call) => dialog({ call }, choose.pick(ANSWERS));
  const anyStep = () => {
    const shownBefore = model.holds.filter((hold) => hold.dialog);
    const hold = choose.recent(choose.odds(0.6) ? shownBefore : model.holds);
    const step = choose.pick([...ANSWERS, "open", "open", "skip"] as const);
    return hold && dialog(choose.target(model, hold), step);
  };
  /** The terminal and the phone race, and the agent tries what came of it. */
  const race = (): Step[] => {
    const call = choose.odds(0.5) ? choose.newCall() : choose.knownCall();
    const press = { call, person: MANAGER };
    const meanwhile = choose.pick<() => Step[]>([
      () => fate(choose, call),
      () => fate(choose, call),
      () => choose.steps(),
      () => choose.steps(),
      () => [{ kind: "deny", ...press }],
      () => [{ kind: "approve", ...press, edit: choose.pick(WORDINGS) }],
      () => [{ kind: "pause", block: choose.odds(0.5), minutes: 5 }],
    ])();
    const after = choose.odds(0.5)
      ? [...shown(call), answer(call)]
      : [choose.ask(call)];
    return [...shown(call), ...meanwhile, answer(call), ...after];
  };
  /** A no on a card during a pause, and then the terminal's answer to that call or one like it. */
  const againstNo = (): Step[] => {
    const call = choose.newCall();
    const other = choose.pick([
      call,
      { ...call, wording: choose.pick(WORDINGS) },
      { ...call, root: call.root && choose.pick(ROOTS) },
    ]);
    const refusal = choose.odds(0.5)
      ? [choose.ask(call, { acceptsEdits: true }), ...fate(choose, call)]
      : [...shown(call), ...fate(choose, call), answer(call)];
    const both = choose.odds(0.5)
      ? [...refusal, ...shown(other)]
      : [...shown(other), ...refusal];
    return [
      { kind: "pause" },
      ...both,
      answer(other),
      { kind: "resume" },
      choose.ask(choose.pick([call, other]), { again: true, prompted: false }),
    ];
  };
  /** The agent's own rules ask about a call that a rule, a grant or Always covers. */
  const ownPrompt = (): Step[] => {
    const covered = [...model.always, ...model.grants].at(-1)?.from;
    const caller = choose.pick(ALL_CALLERS);
    const call = covered ?? { ...choose.knownCall(), caller };
    const prompt = choose.ask(call, { again: true, prompted: true });
    const plain = choose.ask(call, { again: true, prompted: false });
    const collect = covered ? [plain] : [];
    const meanwhile = choose.odds(0.4) ? choose.steps() : [];
    const open = dialog({ call }, "open");
    return [...collect, prompt, open, ...meanwhile, answer(call), plain];
  };
  const behindProxy = (): Step[] => {
    const call = choose.newCall();
    return [{ kind: "proxy", call }, ...shown(call), answer(call)];
  };
  return [
    [14, anyStep],
    [12, race],
    [6, againstNo],
    [4, ownPrompt],
    [1, behindProxy],
  ];
}

export function sessionMoves(choose: Choices, model: Model): Move[] {
  const report = (state: SessionStep["state"], call: Call): SessionStep => ({
    kind: "session",
    caller: call.caller,
    session: choose.pick(SESSION_IDS),
    state,
  });
  const stopWaiting = (): Step | undefined => {
    const released = model.holds.filter((one) => one.releasedBy);
    const hold = choose.recent(choose.odds(0.3) ? released : model.holds);
    if (!hold) return undefined;
    const session = choose.pick(SESSION_IDS);
    return { kind: "stop waiting", ...choose.target(model, hold), session };
  };
  const wait = (): Step => ({
    kind: "wait",
    minutes: choose.pick([1, 14, 16, 61, 119, 121]),
  });
  /** A decision comes after the wait, and the session or the next one hears of it later. */
  const lateDecision = (): Step[] => {
    const call = choose.newCall();
    const stop = { kind: "stop waiting", call, session: "a" } as const;
    const own = (state: SessionStep["state"]) =>
      ({ ...report(state, call), session: "a" }) as const;
    const hear = own(choose.pick(HEARING));
    const approve = { kind: "approve", call, person: MANAGER } as const;
    return [
      choose.ask(call),
      stop,
      ...(choose.odds(0.6) ? [approve] : fate(choose, call)),
      wait(),
      ...choose.pick<Step[]>([[], [], [{ kind: "pause" }], choose.steps()]),
      ...choose.pick<Step[]>([
        [hear],
        [hear, hear, wait()],
        [hear, stop, wait(), hear],
        [own("ended"), report("started", call)],
      ]),
      choose.ask(call),
    ];
  };
  return [
    [8, stopWaiting],
    [10, () => report(choose.pick(STATES), choose.knownCall())],
    [6, lateDecision],
  ];
}
