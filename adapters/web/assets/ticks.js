// Remembers a batch's checkboxes by call id, so that no reload, update or reordering can tick a
// call that was shown unticked.
const UNTICKED = "unticked";

const boxes = () => [...document.querySelectorAll("#ticks [type=checkbox]")];
const keyOf = (box) => `desk:${box.name}`;

/** The stored value includes the round, so a tick does not survive a reopening. */
function remember(box) {
  sessionStorage.setItem(keyOf(box), box.checked ? box.value : UNTICKED);
}

function showCount() {
  const label = document.getElementById("ticked-count");
  const count = boxes().filter((box) => box.checked).length;
  const words = `${count} ticked ${count === 1 ? "call" : "calls"}`;
  if (label && label.textContent !== words) label.textContent = words;
}

export function restoreTicks() {
  for (const box of boxes()) {
    const chosen = sessionStorage.getItem(keyOf(box));
    box.checked =
      chosen === box.value || (chosen !== UNTICKED && box.defaultChecked);
    // Remember the untick, because a call can lose its ⚠ once the others are decided.
    if (!box.checked) remember(box);
  }
  showCount();
}

function tickAll(isTicked) {
  for (const box of boxes()) {
    box.checked = isTicked;
    remember(box);
  }
  showCount();
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#ticks [type=checkbox]")) return;
  remember(target);
  showCount();
});
document.addEventListener("click", ({ target }) => {
  if (target.id === "tick-all") tickAll(true);
  if (target.id === "tick-none") tickAll(false);
});
document.addEventListener("desk:updated", restoreTicks);
addEventListener("pageshow", restoreTicks);
restoreTicks();
