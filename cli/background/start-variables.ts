import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { hostAndPortOf } from "../../src/config/address.ts";
import { readEnvFile } from "../../src/config/env-file.ts";
import type { Settings } from "../../src/config/settings.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { INHERITED } from "../settings.ts";
import { trustedPath } from "./launcher.ts";

/** Copied from the shell. Chat tokens are not, because one that a shell exports may be a project's. */
const COPIED = [
  ...["DESK_HOST", "DESK_PORT", "DESK_URL", "DESK_REPLICAS"],
  ...["REDIS_URL", "DESK_QUEUE_URL", "DESK_SEAL_KEY", "DESK_ALLOW_VOLATILE"],
  ...["NODE_EXTRA_CA_CERTS", "XDG_RUNTIME_DIR"],
  ...PLATFORMS.map(({ name }) => `${name.toUpperCase()}_API_URL`),
];

/** Warns of chat tokens that only this shell has, since a desk that starts without them posts no cards. */
export function notesOnChatTokens({ envFile }: Settings): string[] {
  const saved = readEnvFile(PLATFORMS, envFile);
  return PLATFORMS.flatMap(({ guide }) => guide.tokens)
    .filter(({ variable }) => INHERITED[variable]?.trim() && !saved[variable])
    .map(
      ({ variable }) =>
        `A desk that starts by itself does not get ${variable} from this shell. If it is the desk's, put it in ${envFile}.`,
    );
}

/**
 * The environment with which a hook or a service can start this same desk later, from any folder.
 * Values from the desk's `.env` are left out, so that later edits of that file take effect.
 */
export function startVariables(settings: Settings): Record<string, string> {
  const variables: Record<string, string> = {
    HOME: homedir(),
    XDG_CONFIG_HOME: dirname(userFolder("config")),
    XDG_STATE_HOME: dirname(userFolder("state")),
    PATH: trustedPath(),
  };
  const paths: Record<string, string> = {
    DESK_DATA: settings.dataDir,
    DESK_ARCHIVE: settings.archiveDir,
  };
  for (const name of [...COPIED, ...Object.keys(paths)]) {
    const value = INHERITED[name]?.trim();
    if (value) variables[name] = paths[name] ?? value;
  }
  if (!settings.isUsersOwn && existsSync(settings.teamFile))
    variables.DESK_CONFIG = settings.teamFile;
  // No address is set now, but the desk last ran on one that is not the default, and its hooks call that one.
  if (settings.url !== settings.serviceUrl) {
    const { host, port } = hostAndPortOf(settings.url);
    Object.assign(variables, { DESK_HOST: host, DESK_PORT: String(port) });
  }
  return variables;
}
