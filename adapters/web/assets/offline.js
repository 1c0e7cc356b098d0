// While the connection is lost, a press would replace the page, and what was typed in it, with the
// browser's error page. So the desk is tried first. It may well answer, if only the live stream is cut.
import { addressNow, read, showConnection } from "./live.js";

const byId = (id) => document.getElementById(id);

let hasJustAnswered = false;

export function sayNothingWasSent() {
  showConnection("lost");
  byId("not-sent").hidden = false;
}

async function pressIfReachable(event, press) {
  if (hasJustAnswered || byId("lost")?.hidden !== false) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const { status = 503 } = await read(addressNow()).catch(() => ({}));
  if (status >= 500) return sayNothingWasSent();
  hasJustAnswered = true;
  press();
  hasJustAnswered = false;
}

function onSubmit(event) {
  const { target: form, submitter } = event;
  pressIfReachable(event, () => form.requestSubmit(submitter));
}

function onClick(event) {
  const link = event.target.closest("a[href]");
  if (link?.origin === location.origin && !event.ctrlKey && !event.metaKey)
    pressIfReachable(event, () => link.click());
}

addEventListener("submit", onSubmit, true);
addEventListener("click", onClick, true);
