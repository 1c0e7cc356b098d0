// Whether the names in a pause mean anything. One that does not would stop nothing.
import { type Call, toolOf } from "../../calls/call.ts";
import { isOpening } from "../../holds/events.ts";
import { oneTypoFrom, quoted } from "../../input/spelling.ts";
import { CALL_LOG_KEY } from "../../ledger/call-log.ts";
import { entryOf, isHoldEvent } from "../../ledger/events.ts";
import { ifReadable, STREAM_KEY } from "../../ledger/views/table.ts";
import { holds, OPEN_HOLDS } from "../../ledger/views/views.ts";
import { isExact } from "../../policy/compare/patterns.ts";
import type { Policy } from "../../policy/policy.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";
import { knownAgents } from "./activity.ts";

type Named = Pick<Call, "agent" | "connector" | "action">;

/** The brake must be quick, so it looks back only so far in each record. */
const MOST_READ = 2000;
const MOST_LISTED = 8;

async function latest({ ledger }: Context, key: string) {
  return ledger.redis.xrevrange(key, "+", "-", "COUNT", MOST_READ);
}

async function loggedCalls(context: Context): Promise<Named[]> {
  await context.callLog.flush();
  const entries = await latest(context, CALL_LOG_KEY);
  return entries.map(([, fields]) => JSON.parse(fields.at(-1) ?? ""));
}

async function storedCalls(context: Context): Promise<Named[]> {
  const entries = await latest(context, STREAM_KEY);
  return entries.map(entryOf).flatMap(({ event }): Named[] => {
    if (event.type === "call.passed") return [event.pass];
    return isHoldEvent(event) && isOpening(event) ? [event.opening] : [];
  });
}

async function openCalls({ ledger }: Context): Promise<Named[]> {
  const ids = await ledger.ids(OPEN_HOLDS);
  return ledger.getMany(ifReadable(holds), ids.slice(0, MOST_READ));
}

/** The connectors and tools that the policy names outright. */
function namesIn({ connectors, rules }: Policy): string[] {
  const named = rules.all
    .flatMap(({ match }) => match)
    .filter((pattern) => /^[^/*]+\./.test(pattern))
    .flatMap((tool) => [tool.slice(0, tool.indexOf(".")), tool]);
  return [...connectors.keys(), ...named.filter(isExact)];
}

/** A record that cannot be read must not keep the brake from working. */
async function gather<T>(...sources: Promise<T[]>[]): Promise<T[]> {
  const results = await Promise.allSettled(sources);
  return results.flatMap((one) =>
    one.status === "fulfilled" ? one.value : [],
  );
}

async function knownNames(context: Context) {
  const ofPolicy = async () => namesIn(context.config.policy);
  const [calls, agents, connectors] = await Promise.all([
    gather(loggedCalls(context), storedCalls(context), openCalls(context)),
    gather(knownAgents(context)),
    gather(ofPolicy()),
  ]);
  const distinct = (names: string[]) =>
    [...new Set(names.map((name) => name.toLowerCase()))].sort();
  return {
    agent: distinct([...agents, ...calls.map(({ agent }) => agent)]),
    connector: distinct([
      ...connectors,
      ...calls.flatMap((call) => [call.connector, toolOf(call)]),
    ]),
  };
}

/** `db2` beside `db1`, and `hr` beside `pr`, are other names and no slips. */
function misspelt(name: string, known: string[]): string | undefined {
  const letters = (text: string) => text.replace(/\d+/g, "");
  if (name.length < 3) return undefined;
  return known.find(
    (one) =>
      letters(one) !== letters(name) &&
      oneTypoFrom(name, [one.replaceAll("-", "_")]),
  );
}

/** The known name that was probably meant: for `strpe`, `strpe.refund`, `refund`, `stripe.*` or `stripe,gmail`. */
function probablyMeant(name: string, known: string[]): string | undefined {
  const [first = ""] = name.split(/[.*,\s]/);
  if (/[*,\s]/.test(name) && known.includes(first)) return first;
  return (
    misspelt(name, known) ??
    known.find((tool) => tool.endsWith(`.${name}`)) ??
    (known.includes(first) ? undefined : misspelt(first, known))
  );
}

/** Refuses a name that looks like a slip. Of any other that is unknown, it gives a warning. */
export async function checkTarget(
  context: Context,
  target: { agent?: string; connector?: string; unseen?: boolean },
): Promise<string | undefined> {
  if (!target.agent && !target.connector) return undefined;
  const names = await knownNames(context);
  const warnings = (["agent", "connector"] as const).flatMap((kind) => {
    const name = target[kind];
    if (!name || names[kind].includes(name)) return [];
    // Agents choose these names, so only plain ones go into a message.
    const known = names[kind].filter((one) => /^[\w.-]{1,100}$/.test(one));
    const unknown = `No ${kind} is known as ${quoted(name)}`;
    const meant = probablyMeant(name, known);
    if (!target.unseen && (meant || /[*,]/.test(name))) {
      const fix = meant ? `Did you mean ${meant}?` : "Give one exact name.";
      throw new Refusal(
        "invalid",
        `${unknown}, so nothing was paused. ${fix} If the name is right, add --unseen.`,
      );
    }
    const others = known.filter(
      (one) => kind === "agent" || !one.includes("."),
    );
    const list = others.slice(0, MOST_LISTED).join(", ");
    const hint = list && ` Known ${kind}s include ${list}.`;
    return `${unknown}, so this pause stops nothing until a call comes under that name.${hint}`;
  });
  return warnings.join(" ") || undefined;
}
