// What the desk needs of systemd or launchd.
import { execFile } from "node:child_process";
import { Refusal } from "../../src/refusal.ts";
import { shortHash } from "../../src/text/hash.ts";
import { SECOND } from "../../src/time/duration.ts";

export const OWN_SERVICE = "decision-desk";
export const RESTART_SECONDS = 10;
const TIMEOUT_MS = 40 * SECOND;

export interface ServiceDefinition {
  command: string[];
  folder: string;
  variables: Record<string, string>;
}

/** One desk's service, whether or not it is installed. */
export interface Service {
  manager: string;
  file: string;
  /** Where a person finds its log. */
  log: string;
  /** Writes the file, and has the service run at each login. */
  install(definition: ServiceDefinition): Promise<void>;
  uninstall(): Promise<void>;
  start(): Promise<void>;
  /** It stays stopped until `start` or the next login. */
  stop(): Promise<void>;
  isActive(): Promise<boolean>;
}

export function serviceName(desk: { isUsersOwn: boolean; teamFile: string }) {
  if (desk.isUsersOwn) return OWN_SERVICE;
  return `${OWN_SERVICE}-${shortHash(desk.teamFile)}`;
}

/** Gives what the program printed, or refuses with its complaint. */
export function runProgram(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, timeout: TIMEOUT_MS };
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause =
        error.code === "ENOENT"
          ? `there is no ${program} here`
          : stderr.trim() || stdout.trim() || "it gave no reason";
      const command = [program, ...args].join(" ");
      reject(new Refusal("unavailable", `\`${command}\` failed: ${cause}`));
    });
  });
}
