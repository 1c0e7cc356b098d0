import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { approvalsOf } from "./checks.mjs";

const EXAMPLES = 3;
/** What counts as a fault. */
const BLOWS = ["kills", "freezes", "failovers", "restores", "fills", "cuts"];

/** For "kills": how many there were of "api", "redis" and so on. */
function partsOf(counts, whole) {
  return Object.entries(counts)
    .filter(([name]) => name.startsWith(`${whole} `))
    .map(([name, count]) => [name.slice(whole.length + 1), count])
    .sort();
}

/** Counts what the run came to, which shows that the checks had something to check. */
export function tally(run) {
  for (const call of run.calls.values()) {
    for (const { surface } of call.moves) run.count(`moves by ${surface}`);
    for (const hold of call.holds.values()) {
      run.count("holds");
      if (call.plan.isQueued) run.count("queued");
      if (hold.batch) run.count("in batches");
      if (hold.round > 1) run.count("undone");
      if (!call.releases.some((release) => release.hold === hold.id)) {
        run.count(hold.status);
        continue;
      }
      run.count("released");
      const surfaces = new Set(
        approvalsOf(call, hold).map((one) => one.surface),
      );
      if (surfaces.size === 1) run.count(`released by ${[...surfaces]}`);
    }
    run.count("cards", Object.values(call.cards).flat().length);
    const judged = Object.keys(call.cards).length;
    if (judged < run.options.platforms.length) run.count("cards not judged");
    const heardOf = new Set(call.told.map(({ hold }) => hold));
    run.count("holds lost in gaps", heardOf.size - call.holds.size);
  }
  for (const { kind, isDeclared } of run.gaps)
    if (isDeclared) run.count(`declared after a ${kind}`);
  for (const blow of BLOWS) {
    const total = partsOf(run.counts, blow).reduce((sum, [, n]) => sum + n, 0);
    run.count(blow, total);
    run.count("faults", total);
  }
}

function violationLines(violations) {
  const kinds = new Set(violations.map(({ kind }) => kind));
  return [...kinds].flatMap((kind) => {
    const found = violations.filter((one) => one.kind === kind);
    const examples = found
      .slice(0, EXAMPLES)
      .map(({ detail }) => `    ${detail}`);
    return [`  ${kind}: ${found.length}`, ...examples];
  });
}

export function summaryOf({ counts, ledger, violations }) {
  const n = (name) => counts[name] ?? 0;
  const each = (whole) =>
    partsOf(counts, whole)
      .map((part) => part.join(" "))
      .join(", ");
  return [
    `Holds       ${n("holds")} (${n("queued")} from the queue, ${n("undone")} undone, ${n("in batches")} in batches), with ${n("cards")} cards`,
    `Endings     ${n("released")} released, ${n("denied")} denied, ${n("cancelled")} cancelled, ${n("expired")} expired, ${n("pending_approval")} pending, ${n("approved")} uncollected, ${n("used")} used unheard`,
    `Grants      ${n("grants")}, with ${n("uses of grants")} uses`,
    `Limits      ${n("under a limit")} calls ran under one, and ${n("past a limit")} were turned away`,
    `Moves       ${each("moves by")}`,
    `Released    by one surface alone: ${each("released by")}`,
    `Faults      ${n("faults")}`,
    ...BLOWS.filter(n).map(
      (blow) => `  ${blow.padEnd(10)}${n(blow)} (${each(blow)})`,
    ),
    ...(n("unasked failovers")
      ? [
          `Also        ${n("unasked failovers")} failovers that Sentinel began unasked`,
        ]
      : []),
    `History     declared lost after ${n("declared after a failover")} failovers and ${n("declared after a restore")} restores; ${n("holds lost in gaps")} holds went with it, and the cards of ${n("cards not judged")} calls were not judged`,
    `Changes     ${n("pauses")} pauses, ${n("policy changes")} of policy, ${n("team changes")} of team, ${n("revocations")} revocations`,
    `Trials      ${n("barred requests")} requests for barred calls; ${n("twins released")} twins ran`,
    `Archivings  ${n("archivings")}, of ${n("archived events")} events; ${n("archivings killed")} more were killed`,
    `Webhooks    ${n("webhooks")} heard, ${n("webhooks refused")} refused`,
    `Platforms   ${n("rate_limit")} 429s, ${n("server_error")} 500s, ${n("lost_reply")} lost replies, ${n("delay") + n("stall")} slow requests`,
    `Clients     ${n("hang-ups")} hang-ups, ${n("discarded answers")} lost replies`,
    `Ledger      ${ledger}`,
    `Violations  ${violations.length}`,
    ...violationLines(violations),
  ].join("\n");
}

/** Timing is not seeded, so a violation may not come again. Gives the path of a file with all that is known of each. */
export function saveRecords(violations) {
  const path = join(
    mkdtempSync(join(tmpdir(), "desk-chaos-")),
    "violations.json",
  );
  const plain = (_, value) =>
    value instanceof Map ? [...value.values()] : value;
  writeFileSync(path, JSON.stringify(violations, plain, 2));
  return path;
}
