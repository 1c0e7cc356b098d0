// Opens items beside the list, and searches as you type. Both also work as plain links and forms.
import { privateAddress } from "./address.js";
import { commands } from "./keys.js";
import { addressNow, read, refresh } from "./live.js";
import { sayNothingWasSent } from "./offline.js";
import { applyNextUpdateAtOnce, keepRowsCurrent, rowsOf } from "./rows.js";
import { restoreTicks } from "./ticks.js";

const TYPING_MS = 200;

const byId = (id) => document.getElementById(id);
const here = () => new URL(addressNow(), location.href);
const openId = () => here().searchParams.get("open");
const boxes = () => [...document.querySelectorAll("#list .select input")];
/** Reasons typed for calls that are no longer open. */
const drafts = new Map();

function setAddress(url, how = "replaceState") {
  document.body.dataset.address = url.pathname + url.search;
  history[how](null, "", addressNow());
}

function markOpenRow() {
  for (const row of rowsOf()) {
    const link = row.querySelector(".title");
    if (row.id === openId()) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  byId(openId())?.scrollIntoView({ block: "nearest" });
}

function addressWith(id) {
  const url = here();
  if (id) url.searchParams.set("open", id);
  else url.searchParams.delete("open");
  return url;
}

/** Shows the item with that id, or none. */
async function open(id, { isClick, isBack } = {}) {
  const last = openId();
  if (byId("reason"))
    drafts.set(byId("item").dataset.id ?? last, byId("reason").value);
  setAddress(addressWith(id), last || isBack ? "replaceState" : "pushState");
  // The outgoing item must not be answered, or be updated as if it were the new one.
  byId("item").inert = true;
  byId("card")?.removeAttribute("data-live");
  byId("stale").hidden = true;
  markOpenRow();
  if (!id) {
    byId("item").hidden = true;
    byId("card")?.remove();
    byId(last)?.querySelector(".title").focus();
    return;
  }
  const { status, page } = await read(addressNow()).catch(() => ({}));
  if (openId() !== id) return;
  if (!status) return sayNothingWasSent();
  if (status !== 200) return location.assign(privateAddress(addressNow()));
  const item = page.getElementById("item");
  byId("item").replaceWith(item);
  item.dataset.id = id;
  restoreTicks();
  if (byId("reason")) byId("reason").value = drafts.get(id) ?? "";
  // The second half of a double click must not land on the item's buttons.
  if (isClick)
    item.insertAdjacentHTML("beforeend", '<div class="settling"></div>');
  if (!byId("list").offsetParent) scrollTo(0, 0);
  item.focus({ preventScroll: true });
  // Catch up with whatever changed while it was loading.
  refresh();
}

function step(by, how) {
  const rows = rowsOf().filter(
    (row) => row.id === openId() || !row.matches(".gone"),
  );
  const at = rows.findIndex(({ id }) => id === openId());
  const from = rows.findIndex((row) => row.contains(document.activeElement));
  const row = at < 0 ? rows[Math.max(from, 0)] : rows[at + by];
  if (row) open(row.id, how);
  else document.querySelector(`[rel=${by > 0 ? "next" : "prev"}]`)?.click();
}

function countSelected() {
  const { length } = boxes().filter((box) => box.checked);
  byId("selected-count").textContent = length;
  const hasOtherPages = document.querySelector("#list .pages");
  byId("selected-page").hidden = !hasOtherPages || length < boxes().length;
}

function selectAll(isChecked) {
  for (const box of boxes()) box.checked = isChecked;
  countSelected();
}

/** An open batch shows the calls that matched the earlier search, so close it for a new one. */
function closeBatch() {
  if (!openId()?.startsWith("b_")) return;
  const field = document.activeElement;
  open();
  field.focus();
}

function search() {
  const url = here();
  const given = [...new FormData(byId("filters"))];
  const isNew = given.some(
    ([name, value]) =>
      value.trim() !== (url.searchParams.get(name) ?? "").trim(),
  );
  if (isNew) closeBatch();
  url.search = new URLSearchParams(given.filter(([, value]) => value));
  if (openId()) url.searchParams.set("open", openId());
  setAddress(url);
  applyNextUpdateAtOnce();
  refresh();
}

const BUTTONS = {
  close: () => open(),
  previous: () => step(-1, { isClick: true }),
  following: () => step(1, { isClick: true }),
  "select-all": () => selectAll(true),
  "select-none": () => selectAll(false),
};

/** A link to another view was drawn for the last search that came back, which typing may have overtaken. */
function addTypedFilters(link) {
  const url = new URL(link.href);
  for (const [name, value] of new FormData(byId("filters"))) {
    if (name === "all") continue;
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  link.href = url;
}

function onClick(event) {
  const { target, ctrlKey, metaKey, shiftKey } = event;
  if (target.matches("#views a")) addTypedFilters(target);
  if (ctrlKey || metaKey || shiftKey) return;
  const row = target.closest(".title")?.closest(".row");
  if (row) open(row.id, { isClick: event.detail > 0 });
  else if (Object.hasOwn(BUTTONS, target.id)) BUTTONS[target.id](target);
  else return;
  event.preventDefault();
}

function start() {
  keepRowsCurrent();
  // Drop the parameters that a redirect added, so that a reload opens the same item.
  setAddress(here());
  byId("item").focus({ preventScroll: true });
  countSelected();

  document.addEventListener("click", onClick);
  for (const type of ["change", "desk:updated"])
    document.addEventListener(type, countSelected);
  document.addEventListener(
    "formdata",
    ({ formData }) =>
      formData.has("desk") && formData.set("desk", here().searchParams),
    true,
  );
  addEventListener("popstate", () => {
    const id = new URLSearchParams(location.search).get("open");
    open(id, { isBack: true });
  });

  let typing;
  byId("filters").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  });
  byId("filters").addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    search();
  });

  commands.set("j", () => step(1));
  commands.set("k", () => step(-1));
  commands.set("Escape", () =>
    boxes().some((box) => box.checked) ? selectAll(false) : openId() && open(),
  );
  commands.set("x", () => {
    const row = document.activeElement.closest(".row") ?? byId(openId());
    row?.querySelector(".select input")?.click();
  });
}

if (byId("list")) start();
