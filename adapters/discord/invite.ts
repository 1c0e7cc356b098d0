import { PermissionsBitField, type PermissionsString } from "discord.js";

/** Files are for a call that is too long for a message, and history finds a card whose post got no answer. */
export const PERMISSIONS: PermissionsString[] = [
  "ViewChannel",
  "SendMessages",
  "SendMessagesInThreads",
  "AttachFiles",
  "ReadMessageHistory",
];

/** A thread needs only Send Messages in Threads, and a channel only Send Messages. */
export function permissionsIn(isThread: boolean): PermissionsString[] {
  const unused = isThread ? "SendMessages" : "SendMessagesInThreads";
  return PERMISSIONS.filter((name) => name !== unused);
}

/** Spells the permissions as Discord's settings do. */
export function permissionNames(names: string[]): string {
  return names
    .map((name) => name.replace(/\B[A-Z]/g, " $&").replace(" In ", " in "))
    .join(", ");
}

export function permissionsFix(names: string[]): string {
  return `Under Edit Channel > Permissions, allow the bot: ${permissionNames(names)}.`;
}

export function inviteLink(applicationId: string): string {
  const query = new URLSearchParams({
    client_id: applicationId,
    scope: "bot applications.commands",
    permissions: String(PermissionsBitField.resolve(PERMISSIONS)),
  });
  return `https://discord.com/oauth2/authorize?${query}`;
}

export function inviteStep(appId?: string) {
  const add = `Add the bot to your server, with ${permissionNames(PERMISSIONS)}.`;
  const link = inviteLink(appId || "APPLICATION_ID");
  if (appId)
    return { step: `${add}\n\n${link}\n`, facts: { invite_url: link } };
  return {
    step: `${add} Its APPLICATION_ID is on the General Information page.\n\n${link}\n`,
  };
}
