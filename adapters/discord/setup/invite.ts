import { PermissionsBitField, type PermissionsString } from "discord.js";

/** The least that cards need. Review sends a long call as a file; history finds a card whose post got no answer. */
export const PERMISSIONS: PermissionsString[] = [
  "ViewChannel",
  "SendMessages",
  "AttachFiles",
  "ReadMessageHistory",
];

/** As Discord's settings spell them. */
export function spaced(names: string[]): string {
  return names.map((name) => name.replace(/\B[A-Z]/g, " $&")).join(", ");
}

export const PERMISSION_NAMES = spaced(PERMISSIONS);

export function inviteLink(applicationId: string): string {
  const query = new URLSearchParams({
    client_id: applicationId,
    scope: "bot applications.commands",
    permissions: String(PermissionsBitField.resolve(PERMISSIONS)),
  });
  return `https://discord.com/oauth2/authorize?${query}`;
}
