// A rule can name a group that a chat platform keeps as its approvers. Its members need not be
// in the team file, and those who are not are called guests. The platforms are asked only about the
// few people who matter to a decision, and never if the team has no chat groups.

import { chatGroupsOf, decidersOf } from "../../holds/deciders.ts";
import type { Asked, Hold, Vote } from "../../holds/hold.ts";
import type { Records } from "../../ledger/ledger.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { type Act, type Actor, proofOf } from "../../team/actor.ts";
import {
  type ChatGroup,
  guestOn,
  hasChatGroupsOn,
  type Member,
  withMembers,
} from "../../team/chat-groups.ts";
import {
  type Person,
  personWithChatId,
  requesterNamed,
  type Team,
} from "../../team/team.ts";
import type { Context } from "../context.ts";
import { asPerson } from "./identify.ts";
import { readTeam } from "./in-force.ts";

/** Who acts or reads. Only a guest needs the other fields, which give their chat account. */
export type Reader = Pick<Act, "person" | "at"> & Partial<Act>;

/** The guest behind a chat account that is not in the team file. A browser session is never a guest. */
export function guestOf({ config }: Context, actor: Actor) {
  if (!("chatId" in actor) || actor.outsider) return undefined;
  const { surface, chatId } = actor;
  return hasChatGroupsOn(config.team, surface) &&
    !personWithChatId(config.team, surface, chatId)
    ? guestOn(surface, chatId)
    : undefined;
}

/** Like `asPerson`, but also names a guest. That gives no rights: the guest must still be found in a chat group. */
export async function asPersonOrGuest(
  context: Context,
  actor: Actor,
  records?: Records,
): Promise<Act> {
  const guest = guestOf(context, actor);
  if (!guest) return asPerson(context, actor, records);
  return { person: guest.name, ...proofOf(actor), at: context.now() };
}

/** Undefined for someone who has left the team file, and for a guest who has since been added to it. */
function personBehind(team: Team, { person, surface, chatId }: Reader) {
  const listed = team.people.get(person);
  if (listed || !surface || !chatId) return listed;
  if (personWithChatId(team, surface, chatId)) return undefined;
  const guest = guestOn(surface, chatId);
  return guest.name === person ? guest : undefined;
}

interface Found {
  members: Member[];
  /** Memberships that could be neither confirmed nor ruled out. */
  unsure: (Member & { cause: string })[];
}

/**
 * Finds which of these groups a person is in. A platform that this process has no token for is
 * skipped, unless it is the `needed` one. That one is still asked, so that its failure counts as doubt.
 */
async function lookUp(
  { directory }: Context,
  person: Person,
  groups: ChatGroup[],
  needed?: string,
): Promise<Found> {
  const found: Found = { members: [], unsure: [] };
  const lookUps = groups.flatMap(({ name: group, ids }) =>
    Object.entries(ids).map(async ([platform, id]) => {
      const account = person.chatIds[platform];
      if (!account) return;
      if (platform !== needed && !directory?.hasToken(platform)) return;
      const member = { person, group, platform };
      try {
        if (!directory) throw new Error("No chat platform is set up.");
        if (await directory.isMember(platform, id, account))
          found.members.push(member);
      } catch (error) {
        found.unsure.push({ ...member, cause: messageOf(error) });
      }
    }),
  );
  await Promise.all(lookUps);
  return found;
}

/** The error to give if no membership was found but some could not be checked. */
function doubtOf({ members, unsure }: Found) {
  const [first] = members.length > 0 ? [] : unsure;
  return (
    first &&
    new Refusal(
      "unavailable",
      `Who is in ${first.group} could not be checked, so this did not count and nothing was released. Try again. ${first.cause}`,
    )
  );
}

function notAMember({ chatId }: Reader, groups: ChatGroup[], team: Team) {
  const names = groups.map(({ name }) => name).join(" or ");
  const cause = names
    ? `You are not in ${names}, nor in this desk's team, so you may not decide or see this. A change to a group takes up to a minute to count.`
    : "You are not in this desk's team, and this is not for a chat group, so you may not decide or see it.";
  return new Refusal(
    "forbidden",
    `${cause} To be added to the team, give your id ${chatId} to ${team.managers.join(" or ")}.`,
  );
}

/** The person's memberships of the groups that these calls name. Throws for a guest who is in none. */
async function membershipsOf(context: Context, act: Reader, calls: Asked[]) {
  const { team } = context.config;
  const person = personBehind(team, act);
  const needingGroup = calls.filter(
    (call) => !decidersOf(call, team, act.at).includes(act.person),
  );
  const groups = chatGroupsOf(needingGroup, team, act.at);
  const found = person && (await lookUp(context, person, groups));
  const doubt = found && doubtOf(found);
  if (doubt) throw doubt;
  if (!found?.members.length && !team.people.has(act.person))
    throw notAMember(act, groups, team);
  return found?.members ?? [];
}

/** The team with its absences, and this person added to their chat groups, to work out which calls they may see. Not for votes. */
export async function teamSeenBy(
  context: Context,
  act: Reader,
  calls: Asked[],
): Promise<Team> {
  if (context.config.team.chatGroups.size === 0) return readTeam(context);
  const members = await membershipsOf(context, act, calls).catch((error) => {
    // If a platform is down, a person in the team file still sees what the file lets them see.
    if (context.config.team.people.has(act.person)) return [];
    throw error;
  });
  return withMembers(await readTeam(context), members);
}

/**
 * A relay may name the requester by a chat id. If that is a guest's, they must be found, or they
 * could approve their own call.
 */
function lookUpRequester(
  context: Context,
  call: Asked,
  involved: Person[],
): Promise<Found>[] {
  const { team } = context.config;
  const requester = call.requester?.toUpperCase();
  if (!requester || call.ruling.terms.selfApprove) return [];
  if (team.people.has(requesterNamed(team, requester) ?? "")) return [];
  const platforms = involved.flatMap(({ isGuest, chatIds }) =>
    isGuest ? Object.keys(chatIds) : [],
  );
  const groups = chatGroupsOf([call], team, context.now());
  return [...new Set(platforms)].map((platform) =>
    lookUp(context, guestOn(platform, requester), groups, platform),
  );
}

export interface CheckedMembers {
  team: Team;
  /** Set if an earlier voter's membership could not be checked. Their vote is kept, but no yes may rest on it. */
  doubt?: Refusal;
  /** The chat group that lets the new voter vote, if they need one. */
  through?: Vote["through"];
}

/** The team with the call's voters added to their chat groups, including a `voter` who is about to vote. */
export async function checkMembers(
  context: Context,
  call: Asked & Pick<Hold, "votes">,
  voter?: Act,
): Promise<CheckedMembers> {
  const { team, teamHash } = context.config;
  const voters = call.votes.flatMap((vote) => {
    const person = personBehind(team, vote);
    const isByFile =
      vote.covers || decidersOf(call, team, vote.at).includes(vote.person);
    return person && !isByFile ? [{ vote, person }] : [];
  });
  const newVoter = voter && personBehind(team, voter);
  const involved = voters.map(({ person }) => person).concat(newVoter ?? []);
  const [own, ...others] = await Promise.all([
    voter ? membershipsOf(context, voter, [call]) : [],
    ...voters.map(({ vote, person }) => {
      const groups = chatGroupsOf([call], team, vote.at);
      return lookUp(context, person, groups, vote.through?.platform);
    }),
    ...lookUpRequester(context, call, involved),
  ]);
  // The team file may have changed while the platforms were answering.
  if (teamHash !== context.config.teamHash)
    return checkMembers(context, call, voter);
  const assumed = others.flatMap(({ members, unsure }) =>
    members.length > 0 ? members : unsure,
  );
  const [through] = own;
  return {
    team: withMembers(team, [...own, ...assumed]),
    doubt: others.map(doubtOf).find(Boolean),
    through: through && { group: through.group, platform: through.platform },
  };
}
