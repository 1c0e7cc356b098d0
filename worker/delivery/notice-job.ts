import {
  alertMessage,
  deskMessage,
  deskTitle,
  entrustedMessage,
  ROWS_ON_A_PAGE,
  welcomeMessage,
} from "../../src/cards/desk/list.ts";
import {
  line,
  type Message,
  untrusted,
} from "../../src/cards/message/message.ts";
import type { Notice } from "../../src/desk/notice.ts";
import { byRank, itemOfFinding, itemOfHold } from "../../src/desk/ranking.ts";
import { isWaiting } from "../../src/holds/batch.ts";
import { asOf } from "../../src/holds/deadlines.ts";
import { awaitedFor } from "../../src/holds/deciders.ts";
import { findings, holds } from "../../src/ledger/views/views.ts";
import { readTeam } from "../../src/operations/access/in-force.ts";
import type { Context } from "../../src/operations/context.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { quietUntil } from "../../src/team/quiet.ts";
import { HOUR } from "../../src/time/duration.ts";
import type { Failure, Sender } from "./sender.ts";

/** By then the message is out of date, and the failure has long been on the desk. */
const GIVE_UP_AFTER_MS = 12 * HOUR;

/** A list, such as a digest, that is sent once as a DM and never edited. */
export interface NoticeJob {
  kind: "notice";
  id: string;
  person: string;
  notice: Exclude<Notice, { hold: string }>;
}

/** The rows of those of the holds that still wait for this person. */
async function waitingFor(context: Context, person: string, ids: string[]) {
  const team = await readTeam(context);
  const now = context.now();
  return (await context.ledger.getMany(holds, ids))
    .filter((hold) => isWaiting(asOf(hold, now)))
    .filter((hold) => awaitedFor(hold, team, now).includes(person))
    .map((hold) => itemOfHold(hold, now))
    .sort(byRank);
}

async function openFindings(context: Context, ids: string[]) {
  return (await context.ledger.getMany(findings, ids))
    .filter((finding) => finding.present)
    .map((finding) =>
      itemOfFinding(finding, context.now(), context.config.team.links),
    )
    .filter((item) => item.status === "open");
}

const MESSAGES = {
  alert: alertMessage,
  entrusted: entrustedMessage,
  welcome: welcomeMessage,
};

/** Returns undefined if everything that the notice was about has been dealt with. */
async function render(
  { context, platform }: Sender,
  { person, notice }: NoticeJob,
): Promise<Message | undefined> {
  if (notice.kind === "digest") {
    const page = await deskOf(context, person, {
      limit: ROWS_ON_A_PAGE,
      batches: true,
      nowFirst: true,
    });
    if (page.total === 0) return undefined;
    const title = deskTitle(page.total, false);
    return deskMessage(
      { ...page, title, view: { name: "desk", page: 0 } },
      platform.fullness,
    );
  }
  const ids = notice.kind === "alert" ? notice.findings : notice.holds;
  const open = await (notice.kind === "alert"
    ? openFindings(context, ids)
    : waitingFor(context, person, ids));
  if (open.length === 0 && notice.kind !== "welcome") return undefined;
  const rows = open.slice(0, ROWS_ON_A_PAGE);
  const more = open.length - rows.length + notice.total - ids.length;
  return MESSAGES[notice.kind](rows, more, platform.fullness);
}

/** Sends a notice, unless it has been sent already. Returns the failure if it is worth another try. */
export async function sendNotice(
  sender: Sender,
  job: NoticeJob,
): Promise<Failure | undefined> {
  const { context } = sender;
  const person = context.config.team.people.get(job.person);
  const [copy = { person: job.person }] = await sender.copies.all();
  if (!person || (copy.id && copy.shown)) return undefined;
  // A digest that kept failing must not finally arrive in quiet hours.
  if (
    copy.failingSince &&
    job.notice.kind === "digest" &&
    quietUntil(person, context.now())
  )
    return undefined;
  const message = await render(sender, job);
  if (!message) return undefined;
  const failure = await sender.deliver(copy, {
    message,
    smaller: () => ({
      ...message,
      blocks: [
        line(untrusted(message.notification), ". Type /desk to see more."),
      ],
    }),
    mayPost: true,
    repostIfDeleted: false,
  });
  return failure && failure.failingFor < GIVE_UP_AFTER_MS ? failure : undefined;
}
