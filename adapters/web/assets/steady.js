// A live part with `data-steady` waits while an update would move the `data-row` under the pointer.
import { morph } from "./morph.js";
import { keepers } from "./parts.js";

const hint = document.getElementById("held-still");
const nameOf = (row) => row.id || row.querySelector("[id]")?.id;
const namesIn = (part) => [...part.querySelectorAll("[data-row]")].map(nameOf);

function keepSteady(part) {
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
  keepers.set(part.id, { update: (_part, fresh) => show(fresh) });
}

for (const part of document.querySelectorAll("[data-steady]")) keepSteady(part);
