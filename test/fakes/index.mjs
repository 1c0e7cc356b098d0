export { startDiscord } from "./discord/index.mjs";
export { startSlack } from "./slack/index.mjs";
export { startTelegram } from "./telegram/index.mjs";
