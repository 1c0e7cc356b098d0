import type { GroupReader } from "../chat/directory.ts";
import { GROUP_SCOPE } from "./setup/manifest.ts";
import {
  codeOf,
  deliveryError,
  type SlackSettings,
  webClient,
} from "./web-api.ts";

export const GROUP_FIXES: Record<string, string> = {
  missing_scope: `Add ${GROUP_SCOPE} under OAuth & Permissions > Bot Token Scopes, then reinstall the app.`,
  no_such_subteam: "Check the user group's id in the team file.",
  plan_upgrade_required:
    "User groups need a paid Slack plan. List the group's people in the team file instead.",
};

export function slackGroups(settings: SlackSettings): GroupReader {
  const client = webClient(settings);
  return {
    async membersOf(usergroup) {
      const { users } = await client.usergroups.users
        .list({ usergroup })
        .catch((error) => {
          const code = codeOf(error) ?? "";
          const fix = GROUP_FIXES[code];
          throw fix
            ? new Error(`Slack answered ${code}. ${fix}`)
            : deliveryError(error);
        });
      if (users) return users;
      throw new Error("Slack's answer had no list of members.");
    },
  };
}
