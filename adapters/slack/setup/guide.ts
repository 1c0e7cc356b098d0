import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shownPath } from "../../../src/config/desk-files.ts";
import type { Guide } from "../../chat/setup.ts";
import { createAppLink, MANIFEST, MANIFEST_WITH_GROUPS } from "./manifest.ts";

export const guide: Guide = {
  help: "create a Slack app and pair your account",
  async createApp({ groups, folder }) {
    const file = join(folder, "slack-manifest.json");
    const manifest = groups ? MANIFEST_WITH_GROUPS : MANIFEST;
    if (!existsSync(file)) {
      writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
    }
    const link = createAppLink(manifest);
    return {
      step: `Create the app. This link holds its manifest, as does ${shownPath(file)}:\n\n${link}\n`,
      facts: { create_app_url: link, manifest },
    };
  },
  tokens: [
    {
      variable: "SLACK_APP_TOKEN",
      help: "xapp-…, saved in .env",
      label: "App-level token",
      step: "Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.",
      shape: /^xapp-[\w.-]+$/,
      hint: "starts with xapp-",
    },
    {
      variable: "SLACK_BOT_TOKEN",
      help: "xoxb-…, saved in .env",
      label: "Bot token",
      step: "Under Install App, install it to your workspace and copy the Bot User OAuth Token.",
      shape: /^xoxb-[\w.-]+$/,
      hint: "starts with xoxb-",
    },
  ],
  ids: {
    user: { shape: /^[UW][A-Z\d]{2,}$/, example: "U012AB3CD" },
    channel: { shape: /^[CG][A-Z\d]{2,}$/, example: "C012AB3CD" },
  },
};
