import { setTimeout as sleep } from "node:timers/promises";
import { violationsOf } from "./checks.mjs";
import { insist } from "./http.mjs";
import { MANAGER } from "./team.mjs";

const READERS = 16;
/** Workers may still be on their way to mending these. */
const PASSING = ["card untrue", "answer lost"];
/** A hold that expires this soon could do so after the workers have stopped. The others last a day. */
const SOON = 3_600_000;
const PATIENCE = 90_000;

export function hearCards(run) {
  for (const cards of Object.values(run.cards)) {
    for (const card of cards.takeShown()) run.calls.get(card.call).hear(card);
  }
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
  const cards = Object.entries(run.cards).map(([platform, all]) => [
    platform,
    all.ofBatch(id),
  ]);
  return {
    id,
    place: calls.findIndex((one) => one.id === hold),
    statuses: calls.map(({ status }) => status),
    cards: Object.fromEntries(cards),
  };
}

async function readEnding(run, call, batches) {
  const options = { token: run.tokens[MANAGER] };
  call.holds = new Map();
  for (const id of new Set(call.told.map(({ hold }) => hold))) {
    const answer = await insist(run, call.chance, `/v1/calls/${id}`, options);
    if (answer.status !== 200) continue;
    const batch = await readBatch(run, call, id, batches);
    call.holds.set(id, { ...answer.body, batch });
  }
  call.cards = {};
  for (const [platform, cards] of Object.entries(run.cards))
    call.cards[platform] = cards
      .of(call)
      .map(({ message: _, ...card }) => card);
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
    await sleep(500);
    await readEndings(run, left);
    const still = left.filter(isUnsettled);
    if (still.length < left.length) progressAt = Date.now();
    left = still;
  }
}

/** Lets the service come to rest, stops all that could still change a card, and then judges every call. */
export async function settle(run) {
  const calls = [...run.calls.values()];
  await run.cluster.stop("SIGTERM", "chat");
  await catchUp(run, calls);
  await run.cluster.stop("SIGTERM", "worker");
  await readEndings(run, calls);
  return calls.flatMap(violationsOf);
}
