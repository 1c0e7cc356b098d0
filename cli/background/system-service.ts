import { launchdService } from "./launchd.ts";
import type { Service } from "./service-manager.ts";
import { systemdService } from "./systemd.ts";

export function systemService(name: string, env = process.env): Service {
  return process.platform === "darwin"
    ? launchdService(name, env)
    : systemdService(name, env);
}
