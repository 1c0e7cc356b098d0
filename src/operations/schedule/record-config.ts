import { fileHashes } from "../../ledger/views.ts";
import { recordRoster } from "../access/roster.ts";
import type { Context } from "../context.ts";
import { setFaults } from "../findings/faults.ts";
import { endLapsedGrants } from "../oversight/grants.ts";
import { expectSources } from "./watch-over.ts";

/** Puts a change of policy or team in the ledger, once however many processes see it. */
export async function recordConfig(context: Context): Promise<void> {
  const { policy, team, teamHash } = context.config;
  await context.ledger.transact(async (tx) => {
    const at = context.now();
    if ((await tx.get(fileHashes, "policy.changed")) !== policy.hash) {
      tx.emit({
        type: "policy.changed",
        at,
        file: policy.file,
        hash: policy.hash,
      });
    }
    if ((await tx.get(fileHashes, "team.changed")) !== teamHash) {
      const chatGroups = [...team.chatGroups].map(([name, ids]) => [
        name,
        Object.entries(ids).map(([platform, id]) => `${platform} group ${id}`),
      ]);
      const groups = {
        ...Object.fromEntries([...team.groups, ...chatGroups]),
        managers: team.managers,
      };
      const roster = { people: [...team.people.keys()], groups };
      tx.emit({ type: "team.changed", at, hash: teamHash, roster });
    }
    await recordRoster(context, tx);
  });
  await endLapsedGrants(context);
  await expectSources(context);
  const faults = context.config.problems.map((problem) => ({
    ...problem,
    key: `config:${problem.key}`,
  }));
  await setFaults(context, "config:", faults);
}
