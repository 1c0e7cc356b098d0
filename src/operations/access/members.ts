// Asks the platforms about the few people who bear on a decision, and never for a team without chat groups.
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

/** A listed person needs only their name. */
type Reader = Pick<Act, "person" | "at"> & Partial<Act>;

/** The account behind a press, if only a chat group could give it a say. A browser is never one. */
export function guestOf({ config }: Context, actor: Actor) {
  if (!("chatId" in actor) || actor.outsider) return undefined;
  const { surface, chatId } = actor;
  return hasChatGroupsOn(config.team, surface) &&
    !personWithChatId(config.team, surface, chatId)
    ? guestOn(surface, chatId)
    : undefined;
}

/** As `asPerson`, but a guest gets a name. That gives them no right: a look-up must still find them. */
export async function asPersonOrGuest(
  context: Context,
  actor: Actor,
  records?: Records,
): Promise<Act> {
  const guest = guestOf(context, actor);
  if (!guest) return asPerson(context, actor, records);
  return { person: guest.name, ...proofOf(actor), at: context.now() };
}

/** Undefined for someone who has left `people`, and for a guest who has since been listed there. */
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

/** A platform whose token this process lacks is passed over, unless it is `needed`. */
async function lookUp(
  { directory }: Context,
  person: Person,
  groups: ChatGroup[],
  needed?: string,
): Promise<Found> {
  const found: Found = { members: [], unsure: [] };
  const asks = groups.flatMap(({ name: group, ids }) =>
    Object.entries(ids).map(async ([platform, id]) => {
      const account = person.chatIds[platform];
      if (!account) return;
      if (platform !== needed && !directory?.reaches(platform)) return;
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
  await Promise.all(asks);
  return found;
}

/** Why the look-up settles nothing, if it does not. */
function doubtOf({ members, unsure }: Found) {
  const [open] = members.length > 0 ? [] : unsure;
  return (
    open &&
    new Refusal(
      "unavailable",
      `Who is in ${open.group} could not be checked, so this did not count and nothing was released. Try again. ${open.cause}`,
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

/** Where the person who acts is a member, of the groups that these calls name. It refuses a guest who is in none. */
async function membershipsOf(context: Context, act: Reader, calls: Asked[]) {
  const { team } = context.config;
  const person = personBehind(team, act);
  const beyondFile = calls.filter(
    (call) => !decidersOf(call, team, act.at).includes(act.person),
  );
  const groups = chatGroupsOf(beyondFile, team, act.at);
  const found = person && (await lookUp(context, person, groups));
  const doubt = found && doubtOf(found);
  if (doubt) throw doubt;
  if (!found?.members.length && !team.people.has(act.person))
    throw notAMember(act, groups, team);
  return found?.members ?? [];
}

/** The team as it bears on what one person may see of these calls. It decides nothing. */
export async function teamSeenBy(
  context: Context,
  act: Reader,
  calls: Asked[],
): Promise<Team> {
  if (context.config.team.chatGroups.size === 0) return context.config.team;
  const members = await membershipsOf(context, act, calls).catch((error) => {
    // A platform's outage must not hide from a listed person what the file lets them see.
    if (context.config.team.people.has(act.person)) return [];
    throw error;
  });
  return withMembers(context.config.team, members);
}

/** A relay may name the requester by an account that only a group's list shows to be one. */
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

export interface Counted {
  team: Team;
  /** Set while a vote is kept on trust, since an outage must not lose it. No yes may rest on that. */
  doubt?: Refusal;
  /** What gives the person who presses their say, if a chat group does. */
  through?: Vote["through"];
}

/** The team as it bears on a call's votes, and on a press that is about to join them. */
export async function countMembers(
  context: Context,
  call: Asked & Pick<Hold, "votes">,
  press?: Act,
): Promise<Counted> {
  const { team, teamHash } = context.config;
  const voters = call.votes.flatMap((vote) => {
    const person = personBehind(team, vote);
    const isByFile = decidersOf(call, team, vote.at).includes(vote.person);
    return person && !isByFile ? [{ vote, person }] : [];
  });
  const presser = press && personBehind(team, press);
  const involved = voters.map(({ person }) => person).concat(presser ?? []);
  const [own, ...others] = await Promise.all([
    press ? membershipsOf(context, press, [call]) : [],
    ...voters.map(({ vote, person }) => {
      const groups = chatGroupsOf([call], team, vote.at);
      return lookUp(context, person, groups, vote.through?.platform);
    }),
    ...lookUpRequester(context, call, involved),
  ]);
  // The file may have changed while the platforms answered.
  if (teamHash !== context.config.teamHash)
    return countMembers(context, call, press);
  const kept = others.flatMap(({ members, unsure }) =>
    members.length > 0 ? members : unsure,
  );
  const [first] = own;
  return {
    team: withMembers(team, [...own, ...kept]),
    doubt: others.map(doubtOf).find(Boolean),
    through: first && { group: first.group, platform: first.platform },
  };
}
