// Keyboard shortcuts. A key clicks the control that names it in `data-key`, or focuses the one that
// names it in `data-focus-key`.
import { openDialog } from "./dialogs.js";

const PAIR_MS = 1500;

/** Shortcuts that have no control of their own. */
export const commands = new Map();

const choice = document.getElementById("keys-on");
if (choice) {
  choice.checked = localStorage.getItem("desk:keys") !== "off";
  choice.addEventListener("change", () =>
    localStorage.setItem("desk:keys", choice.checked ? "on" : "off"),
  );
}

/** Takes the last match on the page, so that the selection bar wins over the open item. */
const named = (attribute, key) =>
  [
    ...document.querySelectorAll(`[${attribute}="${CSS.escape(key)}"]`),
  ].findLast((control) => control.offsetParent && !control.closest("[inert]"));

function isSettling() {
  const guard = document.querySelector(".settling");
  return guard && getComputedStyle(guard).visibility === "visible";
}

/** Ctrl+Enter sends what was typed. In a call's form that is a denial, never an approval. */
function send(field) {
  const button =
    field.closest("[popover]")?.querySelector("button") ??
    field.form?.querySelector("button[value=deny]");
  button?.click();
}

function actionOf(key, isRepeat) {
  if (commands.has(key)) return commands.get(key);
  const [goal, control] = [
    named("data-focus-key", key),
    named("data-key", key),
  ];
  if (isRepeat) return undefined;
  if (goal) return () => goal.focus();
  // As with a double tap, a second stroke must not answer the item that has just opened.
  if (control?.matches("#item :not([popovertarget])") && isSettling())
    return undefined;
  return control && (() => control.click());
}

let goingSince = -PAIR_MS;

document.addEventListener("keydown", (event) => {
  const { key, target, timeStamp } = event;
  const isTyping = target.matches(
    "textarea, select, input:not([type=checkbox])",
  );
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "Enter" && isTyping) send(target);
    return;
  }
  if (openDialog()) {
    // The form's first button may belong to another of its dialogs.
    if (
      key !== "Enter" ||
      !isTyping ||
      !target.matches("input") ||
      event.isComposing
    )
      return;
    event.preventDefault();
    send(target);
    return;
  }
  if (isTyping) {
    if (key === "Escape") target.blur();
    return;
  }
  if (!choice?.checked) return;
  const isGoing = timeStamp - goingSince < PAIR_MS;
  goingSince = key === "g" && !isGoing ? timeStamp : -PAIR_MS;
  const action = actionOf(isGoing ? `g ${key}` : key, event.repeat);
  if (!action) return;
  event.preventDefault();
  action();
});
