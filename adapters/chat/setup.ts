// What `desk init` and `desk doctor` need from a chat platform.
import { type Check, failed, refused } from "../../src/config/check.ts";
import { PlatformError } from "./errors.ts";
import type { PairingSession } from "./pairing.ts";

/** Something for the person to do, and the facts about it that `--json` prints. */
interface Step {
  step: string;
  facts?: object;
}

export interface TokenGuide {
  /** The token's flag is this name in lower case, with dashes. */
  variable: string;
  label: string;
  /** Where to find the token. */
  step: string;
  shape: RegExp;
  /** Describes the shape, to follow "a token that". */
  hint: string;
}

/** What a person does on the platform's own site, and what they bring back to `desk init`. */
export interface SetupGuide {
  /** `folder` is the desk's. `hasGroups` says that the team file names one of the platform's groups. */
  createApp(folder: string, hasGroups: boolean): Step;
  tokens: TokenGuide[];
  /** What `--NAME-user` and `--NAME-channel` take. */
  ids: Record<"user" | "channel", { shape: RegExp; example: string }>;
  /** Only for a platform whose bot must be added to a server. It gets the flag `--NAME-app-id`. */
  invite?(appId?: string): Promise<Step>;
}

/** Checks one id from the team file. `label` is the name to give the result. */
type IdCheck = (label: string, id: string) => Promise<Check>;

export interface PlatformSetup {
  title: string;
  /** Checks the tokens, and what the app is allowed to do. */
  checkApp(): Promise<Check[]>;
  idChecks: { channel: IdCheck; person: IdCheck; group?: IdCheck };
  /** For the guide's `invite`. */
  appId?(): Promise<string>;
  listenForPairing(session: PairingSession): Promise<void>;
}

/** The check's result for a request that threw. */
export function failedRequest(
  label: string,
  error: unknown,
  defaultFix = "Try again.",
): Check {
  if (!(error instanceof PlatformError)) return refused(label, error);
  const fix =
    error.details.fix ?? (error.kind === "refused" ? defaultFix : "Try again.");
  return failed(label, error.problem, fix);
}

const LABELS = { channel: "channel", person: "id of", group: "group" };

/** Checks the id that the team file gives for a channel, a person or a group. */
export async function checkId(
  { title, idChecks }: PlatformSetup,
  kind: keyof typeof LABELS,
  name: string,
  id: string,
): Promise<Check> {
  const label = `${title} ${LABELS[kind]} ${name}`;
  const check = idChecks[kind];
  if (!check) {
    const fix = "Remove it from the team file.";
    return failed(label, `${title} has no ${kind}s`, fix);
  }
  return check(label, id).catch((error) => {
    const what = kind === "channel" ? `${label} (${id})` : label;
    const result = failedRequest(what, error, "Check the id in the team file.");
    const fix = result.fix?.replace("--person NAME", `--person ${name}`);
    return { ...result, fix };
  });
}
