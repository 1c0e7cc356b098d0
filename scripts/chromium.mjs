import { chromium } from "playwright-core";
import { findProgram } from "./programs.mjs";

/** The system's own Chromium, so nothing is downloaded. Playwright turns off its background traffic. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}
