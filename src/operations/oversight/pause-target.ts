// Checks the agent and connector that a pause names, since a pause with a misspelt name stops nothing.
import { type Call, toolOf } from "../../calls/call.ts";
import { oneTypoFrom, quoted } from "../../input/spelling.ts";
import { CALL_LOG_KEY } from "../../ledger/call-log.ts";
import { entryOf } from "../../ledger/events.ts";
import { ifReadable, STREAM_KEY } from "../../ledger/views/table.ts";
import { holds, OPEN_HOLDS } from "../../ledger/views/views.ts";
import { isExact } from "../../policy/compare/patterns.ts";
import type { Policy } from "../../policy/policy.ts";
import { Refusal } from "../../refusal.ts";
import { rowOfEvent } from "../../reports/call-rows.ts";
import type { Context } from "../context.ts";
import { knownAgents } from "./activity.ts";

type Named = Pick<Call, "agent" | "connector" | "action">;

/** A pause must be quick, so only this many of the latest calls are read from each place. */
const MAX_READ = 2000;
const MAX_LISTED = 8;

async function latest({ ledger }: Context, key: string) {
  return ledger.redis.xrevrange(key, "+", "-", "COUNT", MAX_READ);
}

async function loggedCalls(context: Context): Promise<Named[]> {
  await context.callLog.flush();
  const entries = await latest(context, CALL_LOG_KEY);
  return entries.map(([, fields]) => JSON.parse(fields.at(-1) ?? ""));
}

async function storedCalls(context: Context): Promise<Named[]> {
  const entries = await latest(context, STREAM_KEY);
  const rows = entries.flatMap((raw) => rowOfEvent(entryOf(raw).event) ?? []);
  return rows.filter((row) => "verdict" in row);
}

async function openCalls({ ledger }: Context): Promise<Named[]> {
  const ids = await ledger.ids(OPEN_HOLDS);
  return ledger.getMany(ifReadable(holds), ids.slice(0, MAX_READ));
}

/** The connectors and tools that the policy names without a wildcard. */
function namesIn({ connectors, rules }: Policy): string[] {
  const named = rules.all
    .flatMap(({ match }) => match)
    .filter((pattern) => /^[^/*]+\./.test(pattern))
    .flatMap((tool) => [tool.slice(0, tool.indexOf(".")), tool]);
  return [...connectors.keys(), ...named.filter(isExact)];
}

/** Joins the lists that could be read. One that cannot must not keep a pause from working. */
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

/** The known name that is one typo away. Names that differ in digits (`db1`, `db2`) or are very short (`hr`, `pr`) do not count. */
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

/** Refuses a name that looks like a mistake, and returns a warning about any other unknown name. */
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
    const list = others.slice(0, MAX_LISTED).join(", ");
    const hint = list && ` Known ${kind}s include ${list}.`;
    return `${unknown}, so this pause stops nothing until a call comes under that name.${hint}`;
  });
  return warnings.join(" ") || undefined;
}
