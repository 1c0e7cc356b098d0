// A call that too few people can approve would wait unnoticed until it expired, so the managers get
// a desk item about it.

import { titleOf, urlOf } from "../../holds/answer.ts";
import { asOf } from "../../holds/deadlines.ts";
import {
  chatGroupsOf,
  describeMissingApprovers,
} from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import { severityOfHold } from "../../holds/urgency.ts";
import { messageOf } from "../../refusal.ts";
import { guestOn, type Member, withMembers } from "../../team/chat-groups.ts";
import { personWithChatId } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import { readOpenHolds } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { type Fault, setFaults } from "../findings/faults.ts";

const FAULT_PREFIX = "stranded:";

/** The members of the chat groups that a hold names, and a sentence for each group that is empty or cannot be read. */
async function lookUpGroups({ config, directory }: Context, hold: Hold) {
  const { team } = config;
  const members: Member[] = [];
  const problems: string[] = [];
  const groups = chatGroupsOf([hold], team, hold.expiresAt);
  for (const { name: group, ids } of groups) {
    for (const [platform, id] of Object.entries(ids)) {
      const likelyAccounts = [...team.people.values()]
        .map((person) => person.chatIds[platform])
        .concat(hold.requester?.toUpperCase())
        .filter((account) => account !== undefined);
      try {
        if (!directory) throw new Error("No chat platform is set up.");
        const accounts = await directory.listMembers(
          platform,
          id,
          likelyAccounts,
        );
        if (accounts.length === 0)
          problems.push(`The group ${group} is empty on ${platform}.`);
        for (const account of accounts) {
          const person =
            personWithChatId(team, platform, account) ??
            guestOn(platform, account);
          members.push({ person, group, platform });
        }
      } catch (error) {
        problems.push(
          `Who is in ${group} on ${platform} could not be checked. ${messageOf(error)}`,
        );
      }
    }
  }
  return { members, problems };
}

/** Undefined if enough people can approve the hold. Chat groups are looked up only if the team file has too few. */
async function whyUnapprovable(context: Context, hold: Hold) {
  const { team } = context.config;
  if (!describeMissingApprovers(hold, team, context.now())) return undefined;
  const { members, problems } = await lookUpGroups(context, hold);
  const everyone = withMembers(team, members);
  const missing = describeMissingApprovers(hold, everyone, context.now());
  return missing && { missing, cause: [...problems, missing].join(" ") };
}

/** Keeps one desk item for each cause, for as long as a call waits because of it. */
export async function watchApprovers(context: Context): Promise<void> {
  const open = await readOpenHolds(context);
  const faults = new Map<string, Fault>();
  for (const hold of open.sort((a, b) => a.openedAt - b.openedAt)) {
    if (asOf(hold, context.now()).state.status !== "pending") continue;
    const why = await whyUnapprovable(context, hold);
    if (!why) continue;
    const key = FAULT_PREFIX + shortHash(why.missing);
    const earlier = faults.get(key);
    const count = (earlier?.count ?? 0) + 1;
    const isP0 = earlier?.severity === "P0" || severityOfHold(hold) === "P0";
    faults.set(key, {
      key,
      title: `${count === 1 ? "1 call" : `${count} calls`} cannot be approved. ${why.cause}`,
      detail: `The latest is ${hold.id}: ${titleOf(hold)}. ${why.cause} Add people to the group, or name other approvers in the rule.`,
      url: urlOf(context.url, hold.id),
      severity: isP0 ? "P0" : "P1",
      kind: "safety_lock",
      count,
    });
  }
  await setFaults(context, FAULT_PREFIX, [...faults.values()]);
}
