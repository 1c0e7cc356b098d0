// A form loads a new page. This brings it back to where the person was.
import { addressNow } from "./parts.js";

const KEY = "desk:place";

const placeNow = () => new URL(addressNow(), location.href).pathname;

document.addEventListener("submit", () => {
  sessionStorage.setItem(KEY, JSON.stringify([placeNow(), scrollY]));
});
// `at` asks for the nearest that a page with no script can do.
document.addEventListener(
  "formdata",
  ({ formData }) => formData.delete("at"),
  true,
);

const [path, top] = JSON.parse(sessionStorage.getItem(KEY)) ?? [];
sessionStorage.removeItem(KEY);
// Where an item fills the screen, it is read from its top.
const isListHidden = document.getElementById("list")?.offsetParent === null;
if (path === placeNow() && !isListHidden) scrollTo(0, top);
document.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
