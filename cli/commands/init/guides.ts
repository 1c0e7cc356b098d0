import { existsSync, writeFileSync } from "node:fs";
import type { PlatformName } from "../../../src/team/team.ts";

export interface TokenGuide {
  variable: string;
  flag: string;
  option: "slackBotToken" | "slackAppToken" | "discordToken";
  label: string;
  /** Where to find it. */
  step: string;
  shape: RegExp;
  hint: string;
}

/** What a person does on the platform's own site, and what they bring back. */
export interface Guide {
  title: string;
  /** The first step, and what `--json` tells of it. */
  createApp(): Promise<{ step: string; facts: object }>;
  tokens: TokenGuide[];
  beforePairing: string;
  ids: Record<"user" | "channel", { shape: RegExp; example: string }>;
}

const MANIFEST_FILE = "slack-manifest.json";
const SNOWFLAKE = { shape: /^\d{17,20}$/, example: "1400000000000000001" };

export const GUIDES: Record<PlatformName, Guide> = {
  slack: {
    title: "Slack",
    async createApp() {
      const { createAppLink, MANIFEST } = await import(
        "../../../adapters/slack/setup/manifest.ts"
      );
      if (!existsSync(MANIFEST_FILE)) {
        writeFileSync(MANIFEST_FILE, `${JSON.stringify(MANIFEST, null, 2)}\n`);
      }
      const link = createAppLink();
      return {
        step: `Create the app. This link holds its manifest, as does ${MANIFEST_FILE}:\n\n${link}\n`,
        facts: { create_app_url: link, manifest: MANIFEST },
      };
    },
    tokens: [
      {
        variable: "SLACK_APP_TOKEN",
        flag: "--slack-app-token",
        option: "slackAppToken",
        label: "App-level token",
        step: "Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.",
        shape: /^xapp-[\w.-]+$/,
        hint: "starts with xapp-",
      },
      {
        variable: "SLACK_BOT_TOKEN",
        flag: "--slack-bot-token",
        option: "slackBotToken",
        label: "Bot token",
        step: "Under Install App, install it to your workspace and copy the Bot User OAuth Token.",
        shape: /^xoxb-[\w.-]+$/,
        hint: "starts with xoxb-",
      },
    ],
    beforePairing: "/invite @desk",
    ids: {
      user: { shape: /^[UW][A-Z\d]{2,}$/, example: "U012AB3CD" },
      channel: { shape: /^[CG][A-Z\d]{2,}$/, example: "C012AB3CD" },
    },
  },
  discord: {
    title: "Discord",
    async createApp() {
      const link = "https://discord.com/developers/applications";
      return {
        step: `Press New Application at ${link} and name it Decision Desk.`,
        facts: { create_app_url: link },
      };
    },
    tokens: [
      {
        variable: "DISCORD_TOKEN",
        flag: "--discord-token",
        option: "discordToken",
        label: "Bot token",
        step: "On its Bot page, press Reset Token and copy the token. It needs no privileged intent.",
        shape: /^[\w.-]+$/,
        hint: "has only letters, digits, dots, dashes and underscores",
      },
    ],
    beforePairing: "",
    ids: { user: SNOWFLAKE, channel: SNOWFLAKE },
  },
};
