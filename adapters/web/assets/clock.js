// Counts down the last hour of each `<time data-countdown>`, by the server's clock.
const HOUR = 3_600_000;

let skew = Number(document.body.dataset.now) - Date.now();

function tick() {
  for (const time of document.querySelectorAll("time[data-countdown]")) {
    const left = Date.parse(time.dateTime) - Date.now() - skew;
    if (left >= HOUR) continue;
    const seconds = Math.ceil(left / 1000);
    const rest = String(seconds % 60).padStart(2, "0");
    time.textContent =
      seconds > 0 ? `in ${Math.floor(seconds / 60)}m ${rest}s` : "now";
  }
}

document.addEventListener("desk:updated", ({ detail: page }) => {
  skew = Number(page.body.dataset.now) - Date.now();
  tick();
});
setInterval(tick, 1000);
tick();
