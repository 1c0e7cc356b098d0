// Raises faults for things that fail silently: a chat connection that stays down, and a source that
// stops reporting.
import { iso } from "../../holds/answer.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { formatDuration, MINUTE } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { type Fault, setFaults } from "../findings/faults.ts";
import { lastRuns } from "../findings/owners.ts";
import { silenceKey } from "../findings/report.ts";
import { disconnectedPlatforms, markDisconnected } from "./presence.ts";

const MAX_DISCONNECTED_MS = 5 * MINUTE;

/** When the team file began to expect each source. A source that has never reported is timed from then. */
const expectedSince = sideTable<number>("expected");

export async function watchPlatforms(context: Context) {
  const faults: Fault[] = [];
  for (const platform of await disconnectedPlatforms(context)) {
    const since = await markDisconnected(context, platform);
    if (context.now() - since <= MAX_DISCONNECTED_MS) continue;
    faults.push({
      key: `disconnected:${platform}`,
      title: `The connection to ${platform} is down`,
      detail: `Clicks there have not arrived since ${iso(since)}. Decide on the web page or with \`desk approve\`, and run \`desk doctor\`.`,
      severity: "P0",
    });
  }
  await setFaults(context, "disconnected:", faults);
}

/** Starts the clock of each source that the team file newly expects, and forgets those it no longer does. */
export async function expectSources(context: Context): Promise<void> {
  const { sources } = context.config.team;
  const stored = await context.ledger.getAll(expectedSince);
  await context.ledger.transact(async (tx) => {
    for (const source of new Set([...sources.keys(), ...stored.keys()])) {
      const isExpected = sources.get(source)?.expectEvery !== undefined;
      const isStored = (await tx.get(expectedSince, source)) !== undefined;
      if (isExpected === isStored) continue;
      tx.put(expectedSince, source, isExpected ? context.now() : undefined);
    }
  });
}

/** Each expected source, with the time from which it counts as silent. */
async function expectedSources(context: Context) {
  const { ledger, config } = context;
  const expected = [];
  for (const [source, { expectEvery }] of config.team.sources) {
    if (expectEvery === undefined) continue;
    const ranAt = (await ledger.get(lastRuns, source))?.ranAt;
    const since =
      ranAt ?? (await ledger.get(expectedSince, source)) ?? context.now();
    const silentAt = since + expectEvery + 1;
    expected.push({ source, expectEvery, ranAt, silentAt });
  }
  return expected;
}

/** The first time after `since` at which a source will be overdue, or Infinity. */
export async function nextSilence(context: Context, since: number) {
  const expected = await expectedSources(context);
  const times = expected.map(({ silentAt }) => silentAt);
  return Math.min(...times.filter((time) => time > since));
}

export async function watchSources(context: Context): Promise<void> {
  const expected = await expectedSources(context);
  const silent = expected.filter(({ silentAt }) => silentAt <= context.now());
  const faults = silent.map(({ source, expectEvery, ranAt }) => {
    const ran =
      ranAt === undefined ? "has never reported" : `last ran at ${iso(ranAt)}`;
    return {
      key: silenceKey(source),
      title: `The source ${source} has gone silent`,
      detail: `It is expected every ${formatDuration(expectEvery)} and ${ran}. Check the job that runs it.`,
    };
  });
  await setFaults(context, silenceKey(""), faults);
}
