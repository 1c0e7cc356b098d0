import type { GroupReader } from "../chat/adapter.ts";
import { ERRORS, SlackClient, type SlackSettings } from "./api.ts";
import { GROUP_SCOPE } from "./manifest.ts";

export function slackGroups(settings: SlackSettings): GroupReader {
  const scopeFix = `Add ${GROUP_SCOPE} under OAuth & Permissions > Bot Token Scopes, then reinstall the app.`;
  const client = new SlackClient(settings, {
    ...ERRORS,
    known: [[/^missing_scope$/, "refused", scopeFix], ...ERRORS.known],
  });
  return {
    async membersOf(usergroup) {
      const { users } = await client.usergroups.users.list({ usergroup });
      if (users) return users;
      throw new Error("Slack's answer had no list of members.");
    },
  };
}
