import type { Field } from "../input/yaml-field.ts";
import type { ChatIds, PlatformName } from "./team.ts";

const SLACK_IDS = {
  member: {
    shape: /^[UW]\w+$/,
    fix: "Use the member id, such as U012AB3CD: open the profile in Slack and choose Copy member ID.",
  },
  channel: {
    shape: /^[CGD]\w+$/,
    fix: "Use the channel id, such as C012AB3CD, from the foot of the channel's details in Slack.",
  },
  workspace: {
    shape: /^[TE]\w+$/,
    fix: "Use the workspace id, such as T012AB3CD.",
  },
};

export function readSlackId(field: Field, kind: keyof typeof SLACK_IDS) {
  const id = field.word().toUpperCase();
  if (!SLACK_IDS[kind].shape.test(id)) throw field.wrong(SLACK_IDS[kind].fix);
  return id;
}

function readDiscordId(field: Field): string {
  if (/^\d{1,20}$/.test(field.word())) return field.word();
  throw field.wrong(
    "Use the id, which is all digits: turn on Developer Mode in Discord, then right-click and copy the ID.",
  );
}

export function readChatIds(
  { slack, discord }: Partial<Record<PlatformName, Field>>,
  kind: "member" | "channel",
): ChatIds {
  return {
    ...(slack && { slack: readSlackId(slack, kind) }),
    ...(discord && { discord: readDiscordId(discord) }),
  };
}
