import { comparePolicies } from "../../changes/policy/compare.ts";
import {
  outlineOfPolicy,
  type PolicyOutline,
} from "../../changes/policy/outline.ts";
import { compareSettings, type Settings } from "../../changes/setting.ts";
import { outlineOfTeam } from "../../changes/team.ts";
import type { Team } from "../../team/team.ts";
import { recordRoster } from "../access/roster.ts";
import type { Context } from "../context.ts";
import { setFaults } from "../findings/faults.ts";
import { clearOldLoosenings } from "../findings/loosenings.ts";
import { endLapsedGrants } from "../oversight/grants.ts";
import { type ConfigFile, recordChange } from "./record-change.ts";
import { expectSources } from "./watchdog.ts";

function rosterOf(team: Team) {
  const chatGroups = [...team.chatGroups].map(([name, ids]) => [
    name,
    Object.entries(ids).map(([platform, id]) => `${platform} group ${id}`),
  ]);
  const groups = {
    ...Object.fromEntries([...team.groups, ...chatGroups]),
    managers: team.managers,
  };
  return { people: [...team.people.keys()], groups };
}

const POLICY: ConfigFile<PolicyOutline> = {
  name: "policy",
  hashOf: ({ policy }) => policy.hash,
  outlineOf: ({ policy }) => outlineOfPolicy(policy),
  compare: (before, after, { team }) => comparePolicies(before, after, team),
  eventOf: ({ policy: { file, hash } }, at) => ({
    type: "policy.changed",
    at,
    file,
    hash,
  }),
};

const TEAM: ConfigFile<Settings> = {
  name: "team",
  hashOf: ({ teamHash }) => teamHash,
  outlineOf: outlineOfTeam,
  compare: compareSettings,
  eventOf: ({ team, teamHash: hash }, at) => ({
    type: "team.changed",
    at,
    hash,
    roster: rosterOf(team),
  }),
};

/** The hashes of the versions that this process had at its last call. */
const lastHashes = new WeakMap<
  Context["ledger"],
  { policy: string; team: string }
>();

/** Puts a change of policy or team in the ledger, once however many processes see it. */
export async function recordConfig(context: Context): Promise<void> {
  const { ledger } = context;
  const hashes = await ledger.transact(async (tx) => {
    const last = lastHashes.get(ledger);
    const policy = await recordChange(context, tx, POLICY, last?.policy);
    const team = await recordChange(context, tx, TEAM, last?.team);
    // A lagging process has an older team, and would revoke the tokens of someone who has just joined.
    if (!team.isLagging) await recordRoster(context, tx);
    return { policy: policy.hash, team: team.hash };
  });
  lastHashes.set(ledger, hashes);
  await clearOldLoosenings(context);
  await endLapsedGrants(context);
  await expectSources(context);
  const faults = context.config.problems.map((problem) => ({
    ...problem,
    key: `config:${problem.key}`,
  }));
  await setFaults(context, "config:", faults);
}
