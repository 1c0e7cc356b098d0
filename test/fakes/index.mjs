export { startDiscord } from "./discord/index.mjs";
export { startSlack } from "./slack/index.mjs";
