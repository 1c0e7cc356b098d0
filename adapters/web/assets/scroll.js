// Restores the scroll position after a form has loaded a new page.
import { addressNow } from "./live.js";

const KEY = "desk:place";

const pathNow = () => new URL(addressNow(), location.href).pathname;

document.addEventListener("submit", () => {
  sessionStorage.setItem(KEY, JSON.stringify([pathNow(), scrollY]));
});
// `at` names a row to scroll to, which is needed only without scripts.
document.addEventListener(
  "formdata",
  ({ formData }) => formData.delete("at"),
  true,
);

const [path, top] = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
sessionStorage.removeItem(KEY);
// An item that fills the screen should be read from its top, where its outcome is.
const isItemAlone =
  document.getElementById("card") &&
  !document.getElementById("list")?.offsetParent;
if (path === pathNow() && !isItemAlone) scrollTo(0, top);
document.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
