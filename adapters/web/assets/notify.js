// Browser notifications of new work, for whoever asks for them.
const KEY = "desk:notify";

const button = document.getElementById("notify");
const isOn = () =>
  localStorage.getItem(KEY) === "on" && Notification.permission === "granted";
const countIn = (page) =>
  Number(page.getElementById("waiting")?.textContent.replaceAll(",", ""));
const rowsIn = (page) => [...page.querySelectorAll("#list .row:not(.closed)")];

let count = countIn(document);
let known = new Set(rowsIn(document).map(({ id }) => id));

function draw() {
  button.setAttribute("aria-pressed", isOn());
  button.textContent = isOn() ? "Notifying" : "Notify me";
  if (Notification.permission === "denied")
    button.textContent = "Notifications blocked";
}

function notifyOfNewWork({ detail: page }) {
  const rows = rowsIn(page);
  const fresh = rows.find(({ id }) => !known.has(id));
  const added = countIn(page) - count;
  const isNews = added > 0 || fresh?.classList.contains("now");
  count += added;
  known = new Set(rows.map(({ id }) => id));
  if (!isNews || !isOn() || document.hasFocus()) return;
  const title =
    added > 1 ? `${added} new items need you` : "Something needs you";
  // One tag, so that several tabs make one notification.
  const note = new Notification(title, {
    body: fresh?.querySelector(".title").textContent,
    tag: `desk-${count}`,
  });
  note.onclick = () => {
    focus();
    fresh && document.querySelector(`#${fresh.id} a`)?.click();
  };
}

if (button && "Notification" in window) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const wants = !isOn();
    if (wants) await Notification.requestPermission();
    localStorage.setItem(KEY, wants ? "on" : "off");
    draw();
  });
  document.addEventListener("desk:updated", notifyOfNewWork);
  draw();
}
