// Runs of steps in which two features meet, which single random steps would seldom make.
import { type Choices, KEYS, type Move, WORDINGS } from "./choices.ts";
import type { Model } from "./model.ts";
import type { Ask, Step } from "./steps.ts";
import { type Call, MANAGER, type RuleName } from "./world.ts";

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

export function retry(choose: Choices, model: Model): Ask | undefined {
  const yes = choose.recent(model.yeses);
  if (!yes) return undefined;
  if (!yes.isHandedOver || choose.odds(0.4))
    return choose.ask(yes.sent, { key: yes.key });
  const more = { via: "proxy", key: choose.pick(KEYS) } as const;
  return choose.ask({ ...yes.ran, root: undefined }, more);
}

/** What can become of a call once it is held. */
export function fate(choose: Choices, call: Call): Step[] {
  const press = { call, person: MANAGER };
  const approve = { kind: "approve", ...press } as const;
  const deny = { kind: "deny", ...press } as const;
  const undo = { kind: "undo", ...press } as const;
  const edit = { ...approve, edit: choose.pick(WORDINGS) };
  return choose.pick<Step[]>([
    [],
    [approve],
    [deny],
    [deny],
    [approve, undo],
    [deny, undo],
    [{ kind: "lose history", late: choose.odds(0.4) }, { kind: "settle" }],
    [edit, choose.ask(call, { acceptsEdits: true })],
    [edit],
    [approve, { ...approve, person: "cfo" }, { ...undo, how: "own" }],
  ]);
}

/** What can come between a yes and its repeat. */
export function setback(choose: Choices, model: Model, call: Call): Step[] {
  const ask = choose.ask(call, { again: true, key: undefined });
  const [block, unblock] = ruleForAWhile(model, call, "block");
  return choose.pick<Step[]>([
    [block, ask, unblock],
    [block, ask, unblock],
    [{ kind: "wait", minutes: choose.pick([4, 6, 14, 16]) }],
    [ask, { kind: "deny", call, person: MANAGER }],
    [{ kind: "report", call, ok: choose.odds(0.7) }],
    [ask, ...fate(choose, call)],
    [{ kind: "revoke", call: model.grants.at(-1)?.from ?? call }],
  ]);
}

export function meetings(choose: Choices, model: Model): Move[] {
  const heldForAWhile = (): Step[] => {
    const known = choose.pick([model.grants.at(-1)?.from, choose.knownCall()]);
    const call = known ?? choose.newCall();
    const [hold, release] = choose.pick<[Step, Step]>([
      [{ kind: "pause" }, { kind: "resume" }],
      [{ kind: "pause" }, { kind: "resume" }],
      ruleForAWhile(model, call, "ask"),
    ]);
    const ask = choose.ask(call, { again: true, acceptsEdits: true });
    const last = choose.pick([call, call, choose.newCall()]);
    return [hold, ask, ...fate(choose, call), release, choose.ask(last)];
  };
  const grantBeside = (): Step[] | undefined => {
    const call = choose.newCall();
    if (!model.ruleFor(call).grant) return undefined;
    // A grant keeps to a mail's recipient, so for a mail the other call differs in its wording.
    const other =
      call.tool === "mail"
        ? { ...call, wording: (call.wording + 2) % 3 }
        : { ...call, subject: (call.subject + 1) % 4 };
    const undo = { kind: "undo", call: other, person: MANAGER } as const;
    const interrupt = [{ kind: "cancel", call } as const, choose.ask(call)];
    return [
      choose.ask(call, { acceptsEdits: true }),
      ...fate(choose, call),
      choose.ask(other),
      { kind: "grant", call: other, person: MANAGER, minutes: 480 },
      ...choose.pick([[], interrupt, [...interrupt, ...interrupt], [undo]]),
      choose.ask({ ...call, wording: choose.pick([call.wording, 1]) }),
    ];
  };
  const beforeRetry = (): Step[] | undefined => {
    const call = model.yeses.at(-1)?.sent;
    const repeat = retry(choose, model);
    if (!call || !repeat) return undefined;
    return [...setback(choose, model, call), repeat];
  };
  return [
    [3, heldForAWhile],
    [3, grantBeside],
    [3, beforeRetry],
  ];
}
