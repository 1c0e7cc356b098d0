import { fileHashes } from "../ledger/views.ts";
import type { Desk } from "./desk.ts";
import { setFaults } from "./faults.ts";
import { recordRoster } from "./roster.ts";
import { expectSources } from "./watch-over.ts";

/** Puts a change of policy or team in the ledger, once however many processes see it. */
export async function recordConfig(desk: Desk): Promise<void> {
  const { policy, team, teamHash } = desk.config;
  await desk.ledger.transact(async (tx) => {
    const at = desk.now();
    if ((await tx.get(fileHashes, "policy.changed")) !== policy.hash) {
      tx.emit({
        type: "policy.changed",
        at,
        file: policy.file,
        hash: policy.hash,
      });
    }
    if ((await tx.get(fileHashes, "team.changed")) !== teamHash) {
      const groups = {
        ...Object.fromEntries(team.groups),
        managers: team.managers,
      };
      const roster = { people: [...team.people.keys()], groups };
      tx.emit({ type: "team.changed", at, hash: teamHash, roster });
    }
    await recordRoster(desk, tx);
  });
  await expectSources(desk);
  const faults = desk.config.problems.map((problem) => ({
    ...problem,
    key: `config:${problem.key}`,
  }));
  await setFaults(desk, "config:", faults);
}
