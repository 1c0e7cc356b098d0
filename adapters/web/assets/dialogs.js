// A popover opens with no script, but does not keep the focus inside itself.
const FOCUSABLE = "a[href], button, input:not([type=hidden]), select, textarea";

export const openDialog = () => document.querySelector(":popover-open");

document.addEventListener(
  "toggle",
  ({ target, newState }) => {
    if (!target.matches("[popover]")) return;
    if (newState === "open" && !target.contains(document.activeElement)) {
      // Not its first button, which a second Enter would press.
      target.tabIndex = -1;
      target.focus();
    } else if (
      newState === "closed" &&
      document.activeElement === document.body
    ) {
      document.querySelector(`[popovertarget="${target.id}"]`)?.focus();
    }
  },
  true,
);

document.addEventListener("keydown", (event) => {
  const dialog = openDialog();
  if (!dialog || event.key !== "Tab") return;
  const stops = [...dialog.querySelectorAll(FOCUSABLE)];
  if (event.shiftKey) stops.reverse();
  const at = stops.indexOf(document.activeElement);
  if (at >= 0 && at < stops.length - 1) return;
  event.preventDefault();
  stops[0]?.focus();
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "dismiss") target.closest(".notice").remove();
});
