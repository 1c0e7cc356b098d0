// Delays updates to a `data-steady` element while they would move the `data-row` that is under the
// pointer.

import { updaters } from "./live.js";
import { morph } from "./morph.js";

const hint = document.getElementById("held-still");
const nameOf = (row) => row.id || row.querySelector("[id]")?.id;
const namesIn = (part) => [...part.querySelectorAll("[data-row]")].map(nameOf);

function holdStillUnderPointer(part) {
  let pointed;
  let waiting;

  function show(fresh) {
    const placeIn = (one) => namesIn(one).indexOf(pointed);
    const wouldMove = pointed && placeIn(part) !== placeIn(fresh);
    waiting = wouldMove ? fresh : undefined;
    if (!waiting) morph(part, fresh);
    if (hint) hint.hidden = !waiting;
  }

  function point(row) {
    pointed = row && nameOf(row);
    if (waiting) show(waiting);
  }

  part.addEventListener("pointermove", ({ target }) => {
    point(target.closest("[data-row]"));
  });
  part.addEventListener("pointerleave", () => point(undefined));
  updaters.set(part.id, { update: (_part, fresh) => show(fresh) });
}

for (const part of document.querySelectorAll("[data-steady]"))
  holdStillUnderPointer(part);
