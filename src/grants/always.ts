// "Always" turns an offer into rules of the policy. Such a rule covers just what the grant would,
// and only while a rule still offers a grant for the call.

import { type Call, namesOf, toolOf } from "../calls/call.ts";
import { BUILT_IN } from "../effects/tools/data.ts";
import {
  type CommandKind,
  coversCommand,
  isSameTarget,
  type Offer,
} from "../holds/offer.ts";
import type { AlwaysRule, Policy } from "../policy/policy.ts";

type Caller = Omit<Call, "args">;
type Fixed = Pick<Offer, "same" | "target" | "effects">;

/**
 * Whose calls a grant is for. All the worktrees of a repository are one project. If only actions
 * are granted, a coding agent may use any of its own tools for them.
 */
export function subjectOf(call: Caller, isOnlyActions: boolean) {
  const { workspace, connector } = call;
  const isAnyTool = isOnlyActions && BUILT_IN.has(connector.toLowerCase());
  return {
    ...namesOf(call),
    action: isAnyTool ? "*" : call.action,
    root: workspace?.repository ?? workspace?.root,
  };
}

function scopeOf(call: Caller, offer: Fixed, hasCommands: boolean) {
  const { same, target, effects = [] } = offer;
  const isOnlyActions = hasCommands && effects.length + same.length === 0;
  const subject = subjectOf(call, isOnlyActions);
  const { agent, requester, account, root: project } = subject;
  const where = { ...Object.fromEntries(same), ...target };
  const tool = toolOf(subject);
  return { tool, agent, requester, account, project, where, effects };
}

/** One rule for each action of the offer. Undefined if a value is too long for a card to show whole. */
export function alwaysRulesOf(call: Caller, offer: Offer, by: string) {
  if (offer.same.flat().some((text) => text.endsWith("…"))) return undefined;
  const scope = { ...scopeOf(call, offer, Boolean(offer.commands)), by };
  const ruleFor = ({ target = {}, ...kind }: CommandKind) => ({
    ...scope,
    command: { ...kind, target },
  });
  return offer.commands?.map(ruleFor) ?? [scope];
}

/** The rules that cover the call or some of its `commands`, and the commands that are left. */
export function alwaysRulesFor<Kind extends CommandKind>(
  policy: Policy,
  call: Caller,
  offer: Fixed,
  commands: Kind[] | undefined,
): { always: AlwaysRule[]; left?: Kind[] } {
  const { where, effects, ...names } = scopeOf(call, offer, Boolean(commands));
  const fitting = policy.always.filter(
    (rule) =>
      Object.entries(names).every(
        ([key, value]) => rule[key as keyof typeof names] === value,
      ) &&
      `${rule.effects}` === `${effects}` &&
      isSameTarget(rule.where, where),
  );
  if (!commands) return { always: fitting.filter(({ command }) => !command) };
  const ruleFor = (kind: Kind) =>
    fitting.find(({ command }) => command && coversCommand(command, kind));
  return {
    always: commands.flatMap((kind) => ruleFor(kind) ?? []),
    left: commands.filter((kind) => !ruleFor(kind)),
  };
}
