// Keeps each `data-live` element current, by fetching the page again when one of its topics
// changes.
import { privateAddress, publicAddress } from "./address.js";
import { subscribe } from "./channel.js";
import { editedIn, morph } from "./morph.js";

const LEAST_GAP_MS = 300;
const LONGEST_READ_MS = 15_000;
/** Some things change with time alone. */
const MAX_AGE_MS = 30_000;

const byId = (id) => document.getElementById(id);
const parts = () => [...document.querySelectorAll("[data-live]")];

/**
 * Custom handling by element id: `update(element, fresh, page)` replaces the usual morph, and
 * `headers()` adds to the request.
 */
export const updaters = new Map();

export const addressNow = () =>
  publicAddress(document.body.dataset.address ?? location.href);

export function showConnection(state) {
  for (const name of ["lost", "signed-out", "forbidden"])
    byId(name).hidden = name !== state;
  if (state !== "lost") byId("not-sent").hidden = true;
}

export async function read(address, headers) {
  const signal = AbortSignal.timeout(LONGEST_READ_MS);
  const response = await fetch(privateAddress(address), { headers, signal });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  return { status: response.status, page };
}

/** Never swap what someone may be about to approve, or a form that they are typing in. */
function mustNotChange(part, fresh) {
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
  // Someone else has signed in, in another tab, and this one's presses would now be theirs.
  if (page.body.dataset.viewer !== document.body.dataset.viewer)
    return location.replace(privateAddress(location.href.split("#")[0]));
  document.title = page.title;
  let stale;
  for (const part of parts()) {
    const fresh = page.getElementById(part.id);
    if (!fresh) continue;
    if (updaters.has(part.id)) updaters.get(part.id).update(part, fresh, page);
    else if (mustNotChange(part, fresh)) stale = fresh;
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
    const headers = [...updaters.values()].map((one) => one.headers?.());
    const { status = 503, page } = await read(
      address,
      Object.assign({}, ...headers),
    ).catch(() => ({}));
    lastRead = status < 500 ? performance.now() : -MAX_AGE_MS;
    if (status === 401) showConnection("signed-out");
    else if (status === 403) showConnection("forbidden");
    else showConnection(isLost || status >= 500 ? "lost" : "live");
    if (address !== addressNow()) isWanted = true;
    else if (status === 200) update(page);
    await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
  }
  isReading = false;
}

function onMessage(message) {
  const wasLost = isLost;
  isLost = message === "lost";
  const topics = message.split(" ");
  const isAffected = parts().some((part) =>
    part.dataset.live.split(" ").some((topic) => topics.includes(topic)),
  );
  const isOld = performance.now() - lastRead > MAX_AGE_MS;
  if (message === "all" || wasLost !== isLost || isAffected || isOld) refresh();
}

if (byId("lost")) {
  subscribe(onMessage);
  // Something may have happened since the page was drawn.
  refresh();
  addEventListener("offline", () => showConnection("lost"));
  addEventListener("online", refresh);
  // Another tab has signed in.
  addEventListener("storage", refresh);
}
