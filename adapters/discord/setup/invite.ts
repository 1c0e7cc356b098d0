import { PermissionsBitField, type PermissionsString } from "discord.js";

/** The least that cards need. Review sends a long call as a file; history finds a card whose post got no answer. */
export const PERMISSIONS: PermissionsString[] = [
  "ViewChannel",
  "SendMessages",
  "SendMessagesInThreads",
  "AttachFiles",
  "ReadMessageHistory",
];

/** Each of the two permissions to send has no effect where the other applies. */
export function permissionsIn(isThread: boolean): PermissionsString[] {
  const unused = isThread ? "SendMessages" : "SendMessagesInThreads";
  return PERMISSIONS.filter((name) => name !== unused);
}

/** As Discord's settings spell them. */
export function spaced(names: string[]): string {
  return names
    .map((name) => name.replace(/\B[A-Z]/g, " $&").replace(" In ", " in "))
    .join(", ");
}

export function inviteLink(applicationId: string): string {
  const query = new URLSearchParams({
    client_id: applicationId,
    scope: "bot applications.commands",
    permissions: String(PermissionsBitField.resolve(PERMISSIONS)),
  });
  return `https://discord.com/oauth2/authorize?${query}`;
}
