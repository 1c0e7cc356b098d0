// Keeps each element with `data-live` current, by reading the page again when its topics change.
import { privateAddress, publicAddress } from "./address.js";
import { subscribe } from "./channel.js";
import { editedIn, morph } from "./morph.js";

const LEAST_GAP_MS = 300;
const LONGEST_READ_MS = 15_000;
/** Some things change with time alone. */
const OLDEST_MS = 30_000;

const byId = (id) => document.getElementById(id);
const parts = () => [...document.querySelectorAll("[data-live]")];

/** By a part's id: `update(part, fresh, page)` in place of a plain morph, and `headers()` for the read. */
export const keepers = new Map();

export const addressNow = () =>
  publicAddress(document.body.dataset.address ?? location.href);

function showConnection(state) {
  for (const name of ["lost", "signed-out"]) byId(name).hidden = name !== state;
}

export async function read(address, headers) {
  const signal = AbortSignal.timeout(LONGEST_READ_MS);
  const response = await fetch(privateAddress(address), { headers, signal });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  return { status: response.status, page };
}

/** What someone may be about to approve is never exchanged, and neither is what they are typing in. */
function mustStay(part, fresh) {
  const [shown, next] = [part.dataset.pinned, fresh.dataset.pinned];
  if (shown && next && shown !== next) return true;
  const inUse = [...editedIn(part), ...part.querySelectorAll(":popover-open")];
  return inUse
    .map((element) => element.closest("[id]"))
    .some(
      (holder) =>
        holder !== part && !fresh.querySelector(`#${CSS.escape(holder.id)}`),
    );
}

function update(page) {
  document.title = page.title;
  let stale;
  for (const part of parts()) {
    const fresh = page.getElementById(part.id);
    if (!fresh) continue;
    if (keepers.has(part.id)) keepers.get(part.id).update(part, fresh, page);
    else if (mustStay(part, fresh)) stale = fresh;
    else morph(part, fresh);
  }
  byId("stale").hidden = !stale;
  if (stale) {
    byId("stale-news").textContent = stale.dataset.news ?? "This has changed.";
    byId("stale-link").href = addressNow();
  }
  document.dispatchEvent(new CustomEvent("desk:updated", { detail: page }));
}

let isReading = false;
let isWanted = false;
let isLost = false;
let lastRead = performance.now();

export async function refresh() {
  isWanted = true;
  if (isReading) return;
  isReading = true;
  while (isWanted) {
    isWanted = false;
    const address = addressNow();
    const headers = [...keepers.values()].map((one) => one.headers?.());
    const { status = 503, page } = await read(
      address,
      Object.assign({}, ...headers),
    ).catch(() => ({}));
    lastRead = status < 500 ? performance.now() : -OLDEST_MS;
    if (status === 401) showConnection("signed-out");
    else showConnection(isLost || status >= 500 ? "lost" : "live");
    if (address !== addressNow()) isWanted = true;
    else if (status === 200) update(page);
    await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
  }
  isReading = false;
}

function hear(news) {
  const wasLost = isLost;
  isLost = news === "lost";
  const topics = news.split(" ");
  const isConcerned = parts().some((part) =>
    part.dataset.live.split(" ").some((topic) => topics.includes(topic)),
  );
  const isOld = performance.now() - lastRead > OLDEST_MS;
  if (news === "all" || wasLost !== isLost || isConcerned || isOld) refresh();
}

if (byId("lost")) {
  subscribe(hear);
  // Something may have happened since the page was drawn.
  refresh();
  addEventListener("offline", () => showConnection("lost"));
  addEventListener("online", refresh);
}
