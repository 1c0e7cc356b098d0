import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shownPath } from "../../src/config/desk-files.ts";

/** The bot's scopes. The history scopes let it find a card whose post got no answer. */
export const SCOPES = [
  "chat:write",
  "commands",
  "im:write",
  "channels:history",
  "groups:history",
  "im:history",
];

export const MANIFEST = {
  display_information: {
    name: "Decision Desk",
    description: "Asks a person before an AI agent does something risky.",
    background_color: "#1f2a44",
  },
  features: {
    bot_user: { display_name: "desk", always_online: false },
    app_home: {
      home_tab_enabled: true,
      messages_tab_enabled: true,
      // A read-only tab would not let people type /desk under their digest.
      messages_tab_read_only_enabled: false,
    },
    slash_commands: [
      {
        command: "/desk",
        description: "What waits for you, most urgent first",
        usage_hint:
          "[all | find WORDS | away | back | grants | pause | resume | login]",
        should_escape: false,
      },
    ],
  },
  oauth_config: { scopes: { bot: SCOPES } },
  settings: {
    socket_mode_enabled: true,
    event_subscriptions: { bot_events: ["app_home_opened"] },
    interactivity: { is_enabled: true },
    token_rotation_enabled: false,
  },
};

/** Only a team with a user group as approvers needs this scope. */
const MANIFEST_WITH_GROUPS = {
  ...MANIFEST,
  oauth_config: { scopes: { bot: [...SCOPES, "usergroups:read"] } },
};

/** Opens Slack's "create an app" form with the manifest filled in. */
export function createAppLink(manifest = MANIFEST): string {
  const json = encodeURIComponent(JSON.stringify(manifest));
  return `https://api.slack.com/apps?new_app=1&manifest_json=${json}`;
}

/** The first step of `desk init --slack`. It also saves the manifest in the desk's folder. */
export function createAppStep(folder: string, hasGroups: boolean) {
  const file = join(folder, "slack-manifest.json");
  const manifest = hasGroups ? MANIFEST_WITH_GROUPS : MANIFEST;
  if (!existsSync(file))
    writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
  const link = createAppLink(manifest);
  return {
    step: `Create the app. This link holds its manifest, as does ${shownPath(file)}:\n\n${link}\n`,
    facts: { create_app_url: link, manifest },
  };
}
