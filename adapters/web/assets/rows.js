// Keeps the list current without moving a row that someone may be about to press.
import { morph } from "./morph.js";
import { keepers } from "./parts.js";

/** How long a row that someone else answered stays, to say so. */
const LINGER_MS = 5000;
const TOUCH_MS = 2000;
const SETTLE_MS = 500;
const MOST_ROWS = 100;

const byId = (id) => document.getElementById(id);
export const rowsOf = (list = byId("list")) => [
  ...list.querySelectorAll(".row"),
];

/** The list as it should be, while it cannot be. */
let wanted;
let lingersUntil = 0;
let touchedAt;
let movedAt = -SETTLE_MS;
let isAskedFor = false;

function isInReach(list) {
  if (list.querySelector(":popover-open")) return true;
  if (document.hidden) return false;
  // After a tap, a phone goes on saying that the pointer is there.
  if (touchedAt !== undefined) return performance.now() - touchedAt < TOUCH_MS;
  return list.matches(":hover") && rowsOf(list).length > 0;
}

function putInOrder() {
  if (!wanted) return;
  const order = () =>
    rowsOf()
      .map(({ id }) => id)
      .join();
  const before = order();
  morph(byId("list"), wanted);
  if (order() !== before) movedAt = performance.now();
  wanted = undefined;
  lingersUntil = 0;
  byId("arrived").hidden = true;
}

function close(row, fate) {
  row.classList.add("closed", "gone");
  row.querySelector(".facts").replaceChildren(fate.cloneNode(true));
  row.querySelector(".select input")?.remove();
}

/** Rows keep their places and their heights. New ones join at the end. */
function updateInPlace(list, fresh, fates) {
  for (const row of rowsOf(list)) {
    if (row.querySelector(":popover-open")) continue;
    const { height } = row.getBoundingClientRect();
    const isLate = row.classList.contains("late");
    const next = fresh.querySelector(`#${row.id}`);
    // A press that is on its way is for the words that the row has now, and will be refused.
    const [shown, coming] = [row.dataset.pinned, next?.dataset.pinned];
    if (shown && coming && shown !== coming) continue;
    if (next) morph(row, next);
    else if (fates.has(row.id)) close(row, fates.get(row.id));
    row.classList.toggle("late", isLate);
    if (height) row.style.height = `${height}px`;
  }
  for (const row of rowsOf(fresh)) {
    if (byId(row.id) || rowsOf(list).length >= MOST_ROWS) continue;
    const copy = row.cloneNode(true);
    copy.classList.add("late");
    rowsOf(list).at(-1).after(copy);
  }
  const late = rowsOf(list).filter((row) => row.matches(".late:not(.gone)"));
  const first = late.find((row) => row.matches(".now")) ?? late[0];
  byId("arrived").hidden = !first;
  if (!first) return;
  const what = [".severity", ".title"].map(
    (part) => first.querySelector(part).textContent,
  );
  byId("arrived").firstChild.textContent =
    `${late.length} new: ${what.join(" · ")}`;
}

function update(list, fresh, page) {
  wanted = fresh;
  const told = [...page.getElementById("gone").content.children];
  const fates = new Map(told.map((fate) => [fate.dataset.row, fate]));
  const hasNew = rowsOf(fresh).some(({ id }) => !byId(id));
  if (fates.size > 0) lingersUntil ||= performance.now() + LINGER_MS;
  if (hasNew) lingersUntil = 0;
  const mustWait = isInReach(list) || performance.now() < lingersUntil;
  if (mustWait && !isAskedFor) updateInPlace(list, fresh, fates);
  else putInOrder();
  isAskedFor = false;
}

/** For a change that the person asked for, such as a search. */
export function takeNextAsItComes() {
  isAskedFor = true;
}

export function keepRows() {
  const shown = () =>
    rowsOf()
      .filter((row) => !row.matches(".gone"))
      .map(({ id }) => id);
  keepers.set("list", {
    update,
    headers: () => ({ "x-desk-shown": shown().join() }),
  });
  setInterval(() => {
    const isAiming = byId("arrived").matches(":hover");
    if (
      performance.now() >= lingersUntil &&
      !isInReach(byId("list")) &&
      !isAiming
    )
      putInOrder();
  }, 300);
  byId("arrived").lastChild.addEventListener("click", putInOrder);
  for (const type of ["pointerdown", "pointermove", "pointerup"]) {
    addEventListener(type, ({ pointerType }) => {
      touchedAt = pointerType === "touch" ? performance.now() : undefined;
    });
  }
  // A finger gives no warning, so a tap just after the rows moved was meant for another.
  byId("list").addEventListener(
    "click",
    (event) => {
      if (touchedAt === undefined || performance.now() - movedAt > SETTLE_MS)
        return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}
