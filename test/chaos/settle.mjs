import { setTimeout as sleep } from "node:timers/promises";
import { violationsOf } from "./checks.mjs";
import { gapsDuring, readBy } from "./gaps.mjs";
import { insist } from "./http.mjs";
import { MANAGER } from "./team.mjs";

const READERS = 64;
/** Workers may still be on their way to mending these. */
const PASSING = ["card untrue", "answer lost", "webhook lost"];
/** A hold that expires this soon could do so after the workers have stopped. The others last a day. */
const SOON = 3_600_000;
const OPEN = ["pending_approval", "approved"];
const PATIENCE = 90_000;

export function hearCards(run) {
  for (const cards of Object.values(run.cards)) {
    for (const card of cards.takeShown()) {
      const sentAt = readBy(run.freezes, card.at);
      run.calls.get(card.call).hear({ ...card, sentAt });
    }
  }
}

/** By platform. Redis may have lost the place of a card that was written in a gap, so that one is left out. */
function cardsToJudge(run, name, read) {
  const isInGap = (at) =>
    gapsDuring(run.gaps, readBy(run.freezes, at), at).length > 0;
  return Object.fromEntries(
    Object.entries(run.cards)
      .filter(([, cards]) => !cards.writtenAt.get(name)?.some(isInGap))
      .map(([platform, cards]) => [platform, read(cards)]),
  );
}

/** `batches` keeps each batch from being read once for every call in it. */
async function readBatch(run, call, hold, batches) {
  const options = { token: run.tokens[MANAGER] };
  const read = async (id) =>
    (await insist(run, call.chance, `/v1/items/${id}`, options)).body;
  const { batch: id } = await read(hold);
  if (!id) return undefined;
  if (!batches.has(id)) batches.set(id, read(id));
  const { calls } = await batches.get(id);
  return {
    id,
    place: calls.findIndex((one) => one.id === hold),
    statuses: calls.map(({ status }) => status),
    cards: cardsToJudge(run, id, (cards) => cards.ofBatch(id)),
  };
}

async function readEnding(run, call, batches) {
  const options = { token: run.tokens[MANAGER] };
  call.holds = new Map();
  call.toldWhenRead = call.told.length;
  const { isAlike, isQueued, request } = call.plan;
  const ids = new Set(call.told.map(({ hold }) => hold));
  const mayShareCard =
    run.options.platforms.length > 0 && (isAlike || ids.size > 1);
  for (const id of ids) {
    const answer = await insist(run, call.chance, `/v1/calls/${id}`, options);
    if (answer.status !== 200) continue;
    const batch = mayShareCard
      ? await readBatch(run, call, id, batches)
      : undefined;
    const news = run.receiver.newsOf(isQueued ? call.name : id);
    call.holds.set(id, { ...answer.body, batch, news });
  }
  call.cards = cardsToJudge(run, call.name, (cards) =>
    cards.of(call).map(({ message: _, ...card }) => card),
  );
  // A loss can be declared just after its gap has ended, which reopens a call that began meanwhile.
  call.gaps = run.gaps.filter(
    ({ settledAt = Infinity }) => settledAt >= call.startedAt,
  );
  call.pauses = run.pauses.filter(
    ({ connector }) => connector === request.connector,
  );
}

/** Notes on each call how its holds and cards stand now. */
async function readEndings(run, calls) {
  hearCards(run);
  const batches = new Map();
  const unread = calls.values();
  const read = async () => {
    for (const call of unread) await readEnding(run, call, batches);
  };
  await Promise.all(Array.from({ length: READERS }, read));
}

function isUnsettled(call) {
  const isDue = ({ status, expires_at }) =>
    status === "pending_approval" && Date.parse(expires_at) < Date.now() + SOON;
  return (
    [...call.holds.values()].some(isDue) ||
    violationsOf(call).some(({ kind }) => PASSING.includes(kind))
  );
}

/** Waits for as long as the workers make progress. */
async function catchUp(run, calls) {
  let left = calls;
  let progressAt = Date.now();
  while (left.length > 0 && Date.now() - progressAt < PATIENCE) {
    // Reading many again and again would take the machine from the workers.
    await sleep(left === calls ? 500 : 500 + left.length);
    await readEndings(run, left);
    const still = left.filter(isUnsettled);
    if (still.length < left.length) progressAt = Date.now();
    left = still;
  }
}

/** Lets the service come to rest, stops all that could still change a card, and notes how every call ended. */
export async function settle(run) {
  const calls = [...run.calls.values()];
  await run.cluster.stop("SIGTERM", "chat");
  await catchUp(run, calls);
  await run.cluster.stop("SIGTERM", "worker");
  hearCards(run);
  const mayHaveChanged = (call) =>
    run.options.platforms.length > 0 ||
    call.told.length > call.toldWhenRead ||
    [...call.holds.values()].some(({ status }) => OPEN.includes(status));
  await readEndings(run, calls.filter(mayHaveChanged));
}
