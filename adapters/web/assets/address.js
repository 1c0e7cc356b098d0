// A session works only below its private path (see ../private-path.ts). This script saves that path
// in local storage, which other ports cannot read, and hides it from the address bar, where people
// might copy it.
import { editedIn } from "./morph.js";

const KEY = "desk:private-path";
const PRIVATE_PATH = /\/s\/[0-9a-f]{32}(?=\/)/;

export const publicAddress = (address) => address.replace(PRIVATE_PATH, "");

const root = new URL("..", publicAddress(import.meta.url));
const base = root.pathname.slice(0, -1);

/** The address below the private path of the latest sign-in, which may have been in another tab. */
export function privateAddress(address) {
  const url = new URL(publicAddress(address), root);
  const path = url.pathname.slice(base.length);
  url.pathname = base + (localStorage.getItem(KEY) ?? "") + path;
  return url.href;
}

function leaveFor(address) {
  document.body.hidden = true;
  location.replace(privateAddress(address));
}

const isSignedIn = "now" in document.body.dataset;
const isLost = "lost" in document.body.dataset;
const [privatePath] = PRIVATE_PATH.exec(location.pathname) ?? [];
const shown = publicAddress(location.pathname + location.search);
/** The page that this tab was opening, if it was redirected on the way. */
const wanted = /^#\/(?![/\\])/.test(location.hash)
  ? base + location.hash.slice(1)
  : undefined;

if (isSignedIn && privatePath) localStorage.setItem(KEY, privatePath);

if (isLost && localStorage.getItem(KEY)) {
  leaveFor(`${base}/resume#${(wanted ?? shown).slice(base.length)}`);
} else if (isSignedIn && wanted && wanted !== shown) {
  leaveFor(wanted);
} else if (privatePath || wanted) {
  history.replaceState(null, "", wanted ?? shown + location.hash);
}

let isSubmitting = false;
document.addEventListener("submit", ({ target: form }) => {
  isSubmitting = true;
  // A form with a field named "action" hides the property of that name.
  const action = form.getAttribute("action");
  if (isSignedIn) form.setAttribute("action", privateAddress(action));
});

// Back restores form fields and the scroll position only if it meets no redirect.
addEventListener("beforeunload", () => {
  const isInUse = scrollY > 0 || editedIn(document.body).length > 0;
  if (isSignedIn && isInUse && !isSubmitting)
    history.replaceState(null, "", privateAddress(location.href));
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) history.replaceState(null, "", publicAddress(location.href));
});
