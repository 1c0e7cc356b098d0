// A call that too few people can approve would wait unseen until it expires, so the managers are told.
import { severityOfHold } from "../../desk/ranking.ts";
import { titleOf, urlOf } from "../../holds/answer.ts";
import { asOf } from "../../holds/deadlines.ts";
import {
  chatGroupsOf,
  describeMissingApprovers,
} from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import { holds, OPEN_HOLDS } from "../../ledger/views/views.ts";
import { messageOf } from "../../refusal.ts";
import { guestOn, type Member, withMembers } from "../../team/chat-groups.ts";
import { personWithChatId } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import type { Context } from "../context.ts";
import { type Fault, setFaults } from "../findings/faults.ts";

const KEY = "stranded:";

/** The members of the chat groups that a call names, and what is wrong with any of those groups. */
async function lookUpGroups({ config, directory }: Context, hold: Hold) {
  const { team } = config;
  const members: Member[] = [];
  const troubles: string[] = [];
  for (const { name: group, ids } of chatGroupsOf(
    [hold],
    team,
    hold.expiresAt,
  )) {
    for (const [platform, id] of Object.entries(ids)) {
      const known = [...team.people.values()].map(
        (one) => one.chatIds[platform],
      );
      const likely = [...known, hold.requester?.toUpperCase()].filter(
        (one) => one !== undefined,
      );
      try {
        if (!directory) throw new Error("No chat platform is set up.");
        const accounts = await directory.survey(platform, id, likely);
        if (accounts.length === 0)
          troubles.push(`The group ${group} is empty on ${platform}.`);
        for (const account of accounts) {
          const person =
            personWithChatId(team, platform, account) ??
            guestOn(platform, account);
          members.push({ person, group, platform });
        }
      } catch (error) {
        troubles.push(
          `Who is in ${group} on ${platform} could not be checked. ${messageOf(error)}`,
        );
      }
    }
  }
  return { members, troubles };
}

/** The shortage, and before it whatever is wrong with the groups. Undefined if the call can be approved. */
async function whyStranded(context: Context, hold: Hold) {
  const { team } = context.config;
  if (!describeMissingApprovers(hold, team, context.now())) return undefined;
  const { members, troubles } = await lookUpGroups(context, hold);
  const shortage = describeMissingApprovers(
    hold,
    withMembers(team, members),
    context.now(),
  );
  return shortage && { shortage, cause: [...troubles, shortage].join(" ") };
}

/** One item for each shortage, for as long as a call waits because of it. It gives nobody a vote. */
export async function watchApprovers(context: Context): Promise<void> {
  const { ledger } = context;
  const open = await ledger.getMany(holds, await ledger.ids(OPEN_HOLDS));
  const faults = new Map<string, Fault>();
  for (const hold of open.sort((a, b) => a.openedAt - b.openedAt)) {
    if (asOf(hold, context.now()).state.status !== "pending") continue;
    const why = await whyStranded(context, hold);
    if (!why) continue;
    const key = KEY + shortHash(why.shortage);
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
  await setFaults(context, KEY, [...faults.values()]);
}
