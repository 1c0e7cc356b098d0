// Keeps the list current without moving a row that someone may be about to press.

import { updaters } from "./live.js";
import { morph } from "./morph.js";

/** How long a row that someone else answered stays, to say so. */
const LINGER_MS = 5000;
const TOUCH_MS = 2000;
const SETTLE_MS = 500;
const MOST_ROWS = 100;

const byId = (id) => document.getElementById(id);
export const rowsOf = (list = byId("list")) => [
  ...list.querySelectorAll(".row"),
];

/** The latest list, while it cannot be shown because rows must not move. */
let wanted;
let lingersUntil = 0;
let touchedAt;
let movedAt = -SETTLE_MS;
let wasRequested = false;

function isUnderPointer(list) {
  if (list.querySelector(":popover-open")) return true;
  if (document.hidden) return false;
  // After a tap, a phone keeps reporting :hover.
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

function close(row, status) {
  row.classList.add("closed", "gone");
  row.querySelector(".facts").replaceChildren(status.cloneNode(true));
  row.querySelector(".select input")?.remove();
}

/** Rows keep their places and their heights. New ones join at the end. */
function updateInPlace(list, fresh, statuses) {
  for (const row of rowsOf(list)) {
    if (row.querySelector(":popover-open")) continue;
    const { height } = row.getBoundingClientRect();
    const isLate = row.classList.contains("late");
    const next = fresh.querySelector(`#${row.id}`);
    // Keep the wording that the person is about to answer. The server will then refuse the answer
    // as outdated.
    const [shown, coming] = [row.dataset.pinned, next?.dataset.pinned];
    if (shown && coming && shown !== coming) continue;
    if (next) morph(row, next);
    else if (statuses.has(row.id)) close(row, statuses.get(row.id));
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
  const gone = [...page.getElementById("gone").content.children];
  const statuses = new Map(gone.map((status) => [status.dataset.row, status]));
  const hasNew = rowsOf(fresh).some(({ id }) => !byId(id));
  if (statuses.size > 0) lingersUntil ||= performance.now() + LINGER_MS;
  if (hasNew) lingersUntil = 0;
  const mustWait = isUnderPointer(list) || performance.now() < lingersUntil;
  if (mustWait && !wasRequested) updateInPlace(list, fresh, statuses);
  else putInOrder();
  wasRequested = false;
}

/** For a change that the person asked for, such as a search. */
export function applyNextUpdateAtOnce() {
  wasRequested = true;
}

export function keepRowsCurrent() {
  const shown = () =>
    rowsOf()
      .filter((row) => !row.matches(".gone"))
      .map(({ id }) => id);
  updaters.set("list", {
    update,
    headers: () => ({ "x-desk-shown": shown().join() }),
  });
  setInterval(() => {
    const isAiming = byId("arrived").matches(":hover");
    if (
      performance.now() >= lingersUntil &&
      !isUnderPointer(byId("list")) &&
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
  // A finger does not hover first, so a tap just after the rows moved was meant for another row.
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
