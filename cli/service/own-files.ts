// Lists the desk's own files and variables, for the sandbox of an agent on the same machine.
import { dirname } from "node:path";
import type { SandboxRules } from "../../src/calls/plan.ts";
import { ourVariables, readEnvFile } from "../../src/config/env-file.ts";
import type { Settings } from "../../src/config/settings.ts";
import { cloneEnvLink } from "../settings.ts";

/** A project may share its `.env` with the desk. It is hidden only if the desk has more than a port or a path there. */
const NO_SECRET = /^(?:DESK_(?:PORT|HOST|URL|CONFIG|DATA|ARCHIVE)|LOG_LEVEL)$/;

/** `address` is that of the ledger's Redis: a URL, or the path of a socket. */
export function ownFilesOf(
  settings: Settings,
  address: string,
): SandboxRules["desk"] {
  const { dataDir, archiveDir, teamFile, envFile, platforms } = settings;
  const ours = ourVariables(platforms);
  const isSecret = (name: string) => ours.test(name) && !NO_SECRET.test(name);
  const envFiles = [envFile, cloneEnvLink()];
  const withSecrets = envFiles.filter((file) =>
    Object.keys(readEnvFile(platforms, file)).some(isSecret),
  );
  // The embedded Redis's socket has a folder of its own, and is made anew at each start.
  const socket = settings.redisUrl ? address : dirname(address);
  const sockets = address.startsWith("/") ? [socket] : [];
  return {
    hidden: [dataDir, archiveDir, ...sockets, ...withSecrets],
    readOnly: [teamFile, ...envFiles],
    variables: ["DESK_TOKEN", ...Object.keys(process.env).filter(isSecret)],
  };
}
