// Faults that show as something not happening.
import { iso } from "../calls/answer.ts";
import { notes } from "../ledger/table.ts";
import type { PlatformName } from "../team/team.ts";
import { formatDuration, MINUTE } from "../time/duration.ts";
import type { Desk } from "./desk.ts";
import { type Fault, setFaults } from "./faults.ts";
import { isConnected, markDisconnected } from "./presence.ts";
import { lastRuns, silenceKey } from "./report-findings.ts";

const DISCONNECTED_FOR = 5 * MINUTE;

/** When a source that has never reported was first expected to. */
const expectedSince = notes<number>("expected");

export async function watchPlatforms(desk: Desk, platforms: PlatformName[]) {
  const faults: Fault[] = [];
  for (const platform of platforms) {
    if (await isConnected(desk, platform)) continue;
    const since = await markDisconnected(desk, platform);
    if (desk.now() - since <= DISCONNECTED_FOR) continue;
    faults.push({
      key: `disconnected:${platform}`,
      title: `The connection to ${platform} is down`,
      detail: `Clicks there have not arrived since ${iso(since)}. Decide on the web page or with \`desk approve\`, and run \`desk doctor\`.`,
      severity: "P0",
    });
  }
  await setFaults(desk, "disconnected:", faults);
}

function firstExpected(desk: Desk, source: string): Promise<number> {
  return desk.ledger.transact(async (tx) => {
    const since = await tx.get(expectedSince, source);
    if (since === undefined) tx.note(expectedSince, source, desk.now());
    return since ?? desk.now();
  });
}

export async function watchSources(desk: Desk): Promise<void> {
  const faults: Fault[] = [];
  for (const [source, { expectEvery }] of desk.config.team.sources) {
    if (expectEvery === undefined) continue;
    const last = await desk.ledger.get(lastRuns, source);
    const since = last?.ranAt ?? (await firstExpected(desk, source));
    if (desk.now() - since <= expectEvery) continue;
    const ran = last ? `last ran at ${iso(since)}` : "has never reported";
    faults.push({
      key: silenceKey(source),
      title: `The source ${source} has gone silent`,
      detail: `It is expected every ${formatDuration(expectEvery)} and ${ran}. Check the job that runs it.`,
    });
  }
  await setFaults(desk, silenceKey(""), faults);
}
