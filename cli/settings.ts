import { PLATFORMS } from "../adapters/chat/platforms.ts";
import { settingsFrom } from "../src/config/settings.ts";

export const readSettings = (env = process.env) => settingsFrom(env, PLATFORMS);
