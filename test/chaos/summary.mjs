import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { approvalsOf } from "./checks.mjs";

const EXAMPLES = 3;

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
  const roles = ["api", "worker", "chat", "redis"];
  const kills = roles.reduce((sum, role) => sum + n(`killed ${role}`), 0);
  const each = (prefix, names) =>
    names.map((name) => `${name} ${n(`${prefix} ${name}`)}`).join(", ");
  const surfaces = ["http", "slack", "discord", "telegram"];
  return [
    `Holds       ${n("holds")} (${n("queued")} from the queue, ${n("undone")} undone, ${n("in batches")} in batches), with ${n("cards")} cards`,
    `Endings     ${n("released")} released, ${n("denied")} denied, ${n("cancelled")} cancelled, ${n("expired")} expired, ${n("pending_approval")} pending, ${n("approved")} uncollected, ${n("used")} used unheard`,
    `Grants      ${n("grants")}, with ${n("uses of grants")} uses`,
    `Limits      ${n("under a limit")} calls ran under one, and ${n("past a limit")} were turned away`,
    `Moves       ${each("moves by", surfaces)}`,
    `Released    by one surface alone: ${each("released by", surfaces)}`,
    `Kills       ${kills} (${each("killed", roles)}), and ${n("dropped sockets")} drops of sockets`,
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
