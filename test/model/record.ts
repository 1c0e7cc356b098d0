// Checks that cards, the audit and Activity agree with what happened.
import { isDeepStrictEqual } from "node:util";
import { type Deed, type Hold, isOpen, type Model } from "./model.ts";
import type { Product } from "./product.ts";
import { describeCall } from "./steps.ts";
import { argsOf, HOUR, isSameScope, TOOLS } from "./world.ts";

export interface Card {
  status: string;
  round: number;
  /** Who has voted, or who denied it. */
  people: string[];
  /** In whose place each cover among the voters voted. */
  places: Hold["places"];
  args: object;
  /** When its approval lapses. */
  validUntil?: number;
  text(): string;
}

export interface AuditRow {
  event: string;
  id?: string;
  person?: string;
  surface?: string;
  outcome?: string;
  detail?: string;
  args?: object;
}

export interface ActivityRow {
  id?: string;
  verdict: string;
  status?: string;
  preview: string;
  decided_by?: string[];
}

const RAN = ["used", "succeeded", "failed", "allowed"];
const DECIDED = ["approved", "used", "succeeded", "failed", "lapsed", "denied"];
const DEEDS = new Set([
  "held",
  "voted",
  "edited",
  "approved",
  "denied",
  "undone",
  "used",
  "cancelled",
  "succeeded",
  "failed",
]);
const DEED_OF = { vote_withdrawn: "undone", late_denial: "denied" };
const ACTIVITY_SHOWS = 24 * HOUR;

/** Where the promises leave it open, a hold may lose votes and its approval, but gain neither. */
export function followCard(model: Model, hold: Hold, card: Card): void {
  if (!hold.isUnsure || !isOpen(hold)) return;
  Object.assign(hold.places, card.places);
  const votes = hold.people.filter((one) => card.people.includes(one));
  if (card.status === "pending" || card.status === "expired")
    model.reopen(hold, votes);
}

export async function followCards(
  model: Model,
  product: Product,
  holds: Hold[],
) {
  for (const hold of holds.filter((one) => one.isUnsure))
    followCard(model, hold, await product.card(hold.id));
}

function hasStatus(model: Model, hold: Hold, status?: string): boolean {
  if (status === hold.status) return true;
  const yes = model.yeses.find(({ id }) => id === hold.id);
  return hold.status === "allowed" && status === (yes?.outcome ?? "allowed");
}

function isDuplicateJob(model: Model, { job, call, openedAt }: Hold): boolean {
  return model.holds.some(
    (other) =>
      job &&
      other.job &&
      other.status === "used" &&
      isSameScope(other.call, call) &&
      openedAt === model.now &&
      model.now - other.openedAt < HOUR / 4,
  );
}

export function checkCard(model: Model, hold: Hold, card: Card): void {
  const fail = (kind: string, detail = "") =>
    model.fail(kind, `${describeCall(hold.call)} ${detail}`);
  hold.round = card.round;
  if (!hasStatus(model, hold, card.status)) {
    fail(`The card says ${card.status} of a call that is ${hold.status}`);
    return;
  }
  const namesPeople = isOpen(hold) || DECIDED.includes(hold.status);
  if (namesPeople && !isDeepStrictEqual(card.people, hold.people))
    fail("The card has other votes", `[${card.people}], not [${hold.people}]`);
  const places = card.people.map((one) => card.places[one] ?? one);
  if (new Set(places).size < places.length)
    fail("The card has two votes in one person's place", `[${places}]`);
  if (namesPeople && !isDeepStrictEqual(card.args, argsOf(shownCall(hold))))
    fail("The card has other arguments", JSON.stringify(card.args));
  if (RAN.includes(hold.status) && /nothing was released/i.test(card.text()))
    fail("The card says that nothing was released");
  if (hold.status === "approved" && card.validUntil !== hold.validUntil)
    fail(
      "The approval lapses at another time",
      `${(card.validUntil ?? 0) - hold.validUntil} ms later`,
    );
  if (hold.hasLateDenial && !/denial by .* came too late/.test(card.text()))
    fail("The card does not say that a denial came too late");
  if (hold.status === "pending" && isDuplicateJob(model, hold)) {
    model.reached.push("duplicate of a job that ran");
    if (!card.text().includes("⚠ The same call"))
      fail("The card of a duplicate job has no warning");
  }
}

const shownCall = ({ edited, call }: Hold) => edited ?? call;

function checkDeeds(model: Model, hold: Hold, all: AuditRow[]): void {
  const rows = all
    .map((row) => ({ ...row, event: DEED_OF[row.event] ?? row.event }))
    .filter(({ event }) => DEEDS.has(event));
  const isSame = ({ event, person }: Deed, index: number) =>
    rows[index]?.event === event && (!person || rows[index].person === person);
  const hasMore = rows.length > hold.deeds.length && hold.status !== "allowed";
  if (hasMore || !hold.deeds.every(isSame)) {
    const list = (some: { event: string; person?: string }[]) =>
      some.map(({ event, person }) => (person ? `${event} ${person}` : event));
    model.failRow(
      "The audit has other rows",
      `[${list(rows)}], not [${list(hold.deeds)}]`,
    );
    return;
  }
  const lastNo = all.findLast(({ event }) =>
    /^denied|^late_denial/.test(event),
  );
  if ((lastNo?.event === "late_denial") !== Boolean(hold.hasLateDenial))
    model.failRow("The audit is wrong about whether a denial came too late");
  for (const [index, deed] of hold.deeds.entries()) {
    const { event, person, call, covers, isAtTerminal = false } = deed;
    const { args, detail, surface } = rows[index];
    if (person && isAtTerminal !== (surface === "terminal"))
      model.failRow("The audit is wrong about where an answer came from");
    if (covers && !hold.isUnsure && detail !== `as cover for ${covers}`)
      model.failRow("The audit does not say in whose place a cover voted");
    if (call && !isDeepStrictEqual(args, argsOf(call)))
      model.failRow(
        "The audit has other arguments than its event had",
        `${event} ${JSON.stringify(args)}`,
      );
  }
}

/** `earlier` is the audit as it was last read. Only a row's outcome may have changed since, and a denial may prove late. */
export function checkAudit(
  model: Model,
  rows: AuditRow[],
  earlier: AuditRow[],
): void {
  for (const [index, before] of earlier.entries()) {
    for (const field of Object.keys(before) as (keyof AuditRow)[]) {
      const [was, is] = [before[field], rows[index]?.[field]];
      if (was === is || field === "outcome" || isDeepStrictEqual(was, is))
        continue;
      if (was === "denied" && is === "late_denial") continue;
      model.failRow(
        `The audit changed the ${field} of an old row`,
        `${before.event}: ${JSON.stringify(was)} became ${JSON.stringify(is)}`,
      );
    }
  }
  for (const hold of model.holds) {
    const own = rows.filter(({ id }) => id === hold.id);
    checkDeeds(model, hold, own);
    const wrong = own.find(({ outcome }) => !hasStatus(model, hold, outcome));
    if (wrong)
      model.failRow(`The audit says ${wrong.outcome} of a ${hold.status} call`);
  }
  for (const { id, hold, grant } of model.yeses) {
    if (hold) continue;
    const event = grant ? "grant_used" : "allowed";
    const own = rows.filter((row) => row.id === id && row.event === event);
    if (own.length !== 1)
      model.failRow(`The audit has ${own.length} rows ${event} for one yes`);
  }
}

function checkActivityRow(model: Model, hold: Hold, row?: ActivityRow): void {
  if (!row || !hasStatus(model, hold, row.status)) {
    model.failRow(`Activity says ${row?.status} of a ${hold.status} call`);
    return;
  }
  const isDecided = DECIDED.includes(hold.status);
  if (isDecided && !isDeepStrictEqual(row.decided_by, hold.people))
    model.failRow("Activity names other people", `${row.decided_by}`);
  if (!isDecided && !isOpen(hold)) return;
  const shown = shownCall(hold);
  const value = String(argsOf(shown)[TOOLS[shown.tool].editable]);
  if (!row.preview.includes(value))
    model.failRow(
      "Activity has other arguments",
      `${row.preview}, not ${value}`,
    );
}

export function checkActivity(model: Model, rows: ActivityRow[]): void {
  const isShown = (at: number) => model.now - at < ACTIVITY_SHOWS;
  const rowOf = (id: string) => rows.find((row) => row.id === id);
  const holds = model.holds.filter(({ openedAt }) => isShown(openedAt));
  for (const hold of holds) checkActivityRow(model, hold, rowOf(hold.id));
  for (const { id, at, hold, outcome = "allowed" } of model.yeses) {
    if (hold || !isShown(at) || model.holds.some((one) => one.id === id))
      continue;
    if (rowOf(id)?.status !== outcome)
      model.failRow(`Activity says ${rowOf(id)?.status} of a call that ran`);
  }
  const unasked = rows.filter(({ id, verdict }) => !id && verdict === "allow");
  const ran = model.allowedAt.filter(isShown).length;
  if (unasked.length !== ran)
    model.failRow(
      "Activity miscounts the calls that a rule allowed",
      `${unasked.length}, not ${ran}`,
    );
}
