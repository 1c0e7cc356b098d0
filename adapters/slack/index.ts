import { z } from "zod";
import { addressLike } from "../../src/config/variables.ts";
import { idLike } from "../../src/team/chat-ids.ts";
import type { ChatAdapter } from "../chat/adapter.ts";
import type { SetupGuide } from "../chat/setup.ts";
import type { SlackSettings } from "./api.ts";
import { createAppStep } from "./manifest.ts";

const variables = z
  .object({
    SLACK_BOT_TOKEN: z.string().optional(),
    SLACK_APP_TOKEN: z.string().optional(),
    SLACK_API_URL: addressLike("http://127.0.0.1:9000/api/"),
  })
  .transform((given, context) => {
    const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken } = given;
    if (botToken && appToken)
      return { botToken, appToken, apiUrl: given.SLACK_API_URL };
    if (!botToken && !appToken) return undefined;
    const missing = botToken ? "SLACK_APP_TOKEN" : "SLACK_BOT_TOKEN";
    context.addIssue(
      `Slack needs two tokens, and ${missing} is not set. \`desk init --slack\` shows where to find it.`,
    );
    return z.NEVER;
  });

const guide: SetupGuide = {
  createApp: createAppStep,
  tokens: [
    {
      variable: "SLACK_APP_TOKEN",
      label: "App-level token",
      step: "Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.",
      shape: /^xapp-[\w.-]+$/,
      hint: "starts with xapp-",
    },
    {
      variable: "SLACK_BOT_TOKEN",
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

export const slack: ChatAdapter<SlackSettings> = {
  name: "slack",
  title: "Slack",
  variables,
  accountShape: /^[UW](?:\d[A-Z\d]+|[A-Z\d]{8,10})$/i,
  ids: {
    member: idLike(
      /^[UW]\w+$/,
      "Use the member id, such as U012AB3CD: open the profile in Slack and choose Copy member ID.",
    ),
    channel: idLike(
      /^[CGD]\w+$/,
      "Use the channel id, such as C012AB3CD, from the foot of the channel's details in Slack.",
    ),
    group: idLike(
      /^S\w+$/,
      "Use the user group's id, such as S012AB3CD, and not its handle: open the group in Slack and choose Copy group ID.",
    ),
  },
  lists: {
    // Other workspaces than the app's own whose members may press buttons.
    slack_workspaces: idLike(
      /^[TE]\w+$/,
      "Use the workspace id, such as T012AB3CD.",
    ),
  },
  guide,
  loadPlatform: async (settings) =>
    (await import("./platform.ts")).slackPlatform(settings),
  loadSetup: async (settings) =>
    (await import("./setup.ts")).slackSetup(settings),
  loadGroups: async (settings) =>
    (await import("./platform.ts")).slackGroups(settings),
  loadListener: () => import("./listener.ts"),
};
