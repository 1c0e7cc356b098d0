// Keeps the team and the policy in force up to date with their files. A file with an error is
// refused, and its last good version stays in force.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { readTextFile } from "../input/text-file.ts";
import { parsePolicy } from "../policy/file/load.ts";
import { checkNames, nameFaults } from "../policy/file/team-names.ts";
import type { Policy } from "../policy/policy.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { type Periodic, runPeriodically } from "../time/periodic.ts";
import {
  type Config,
  type ConfigProblem,
  type NamedFile,
  NO_TEAM_FILE,
  policyFileOf,
  teamFileOf,
  teamFrom,
} from "./config.ts";
import type { Settings } from "./settings.ts";

/** Polling sees renames, swapped symlinks and network mounts, which `fs.watch` can miss. */
const POLL_INTERVAL_MS = 250;
/** A file is used once it has been the same for this many polls, so that a write in progress is not. */
const POLLS_UNTIL_STABLE = 3;

/** A file's text, or why it cannot be read. */
type Content = string | Refusal;

function contentOf({ path, shown }: NamedFile): Content {
  try {
    return readTextFile(path, shown);
  } catch (error) {
    return new Refusal("invalid", messageOf(error));
  }
}

/** The poller returns a file's content if that is stable. `isNew` is true on the first such poll. */
function filePoller() {
  let content: Content | undefined;
  let polls = 0;
  return (file: NamedFile) => {
    const latest = contentOf(file);
    polls = isDeepStrictEqual(latest, content) ? polls + 1 : 1;
    content = latest;
    if (polls < POLLS_UNTIL_STABLE) return undefined;
    return { content, isNew: polls === POLLS_UNTIL_STABLE };
  };
}

function refusedFile(which: "team" | "policy", error: unknown): ConfigProblem {
  return {
    key: `${which}-file`,
    title: `The ${which} file was refused, and the last good one stays in force`,
    detail: messageOf(error),
    severity: "P0",
  };
}

function nameProblems({ policy, team }: Config): ConfigProblem[] {
  return nameFaults(policy, team).map(({ key, title, message }) => ({
    key: `policy-${key}`,
    title,
    detail: message,
    severity: "P1",
  }));
}

const statesRiskMode = ({ defaultMode, defaultModeLine }: Policy) =>
  defaultMode === "risk" && defaultModeLine !== undefined;

/** A write that stopped half-way can leave valid YAML, which lacks the rules at its end. */
function isCutShort(next: Policy, last: Policy): boolean {
  if (!last.text.startsWith(next.text)) return false;
  const endsMidLine =
    last.text.endsWith("\n") &&
    !next.text.endsWith("\n") &&
    !/^\r?\n/.test(last.text.slice(next.text.length));
  return endsMidLine || (statesRiskMode(last) && !statesRiskMode(next));
}

const versionOf = ({ teamHash, policy, problems }: Config) => [
  teamHash,
  policy.file,
  policy.hash,
  problems,
];

/** Calls `onChange` when the team, the policy or their problems change. `runNow` takes the files as they are. */
export function watchConfig(
  settings: Settings,
  first: Config,
  onChange: (config: Config) => void,
  onError: (error: unknown) => void,
): Periodic {
  const [pollTeam, pollPolicy] = [filePoller(), filePoller()];
  let config = first;
  let teamProblem: ConfigProblem | undefined;
  let policyProblem: ConfigProblem | undefined;

  function reloadTeam(content: Content): ConfigProblem | undefined {
    const { path, shown } = teamFileOf(settings);
    const { teamHash, policyPath } = config;
    if (teamHash === NO_TEAM_FILE && !existsSync(path)) return undefined;
    if (content instanceof Refusal) return refusedFile("team", content);
    try {
      const next = teamFrom(content, shown, settings);
      // The `policy` line may have been lost by accident, and the default policy could be looser.
      config = {
        ...config,
        ...next,
        policyPath: next.policyPath ?? policyPath,
      };
      if (next.policyPath === config.policyPath) return undefined;
      return {
        key: "team-file-policy",
        title: `The team file names no policy now, and ${policyPath} stays in force`,
        detail: `${shown}: add \`policy: ${policyPath}\`. The desk will not start again without a policy line.`,
        severity: "P1",
      };
    } catch (error) {
      return refusedFile("team", error);
    }
  }

  function reloadPolicy(text: Content, file: string) {
    if (text instanceof Refusal) return refusedFile("policy", text);
    // An unchanged policy is not checked against the team again: a valid team file always applies.
    const last = config.policy;
    if (file === last.file && text === last.text) return undefined;
    try {
      const policy = parsePolicy(text, file);
      if (isCutShort(policy, last)) {
        throw new Refusal(
          "invalid",
          `${file}:${text.split("\n").length}: the file looks cut short here. Save it again whole, with its default_mode and a line break at its end.`,
        );
      }
      checkNames(policy, config.team);
      config = { ...config, policy };
      return undefined;
    } catch (error) {
      return refusedFile("policy", error);
    }
  }

  function poll() {
    const before = versionOf(config);
    const team = pollTeam(teamFileOf(settings));
    if (team?.isNew) teamProblem = reloadTeam(team.content);
    const policyFile = policyFileOf(settings, config.policyPath);
    const policy = pollPolicy(policyFile);
    if (!team?.isNew && !policy?.isNew) return;
    // A policy that was refused for a name may fit the new team.
    if (policy) policyProblem = reloadPolicy(policy.content, policyFile.shown);
    const problems = [teamProblem, policyProblem, ...nameProblems(config)];
    config = {
      ...config,
      problems: problems.filter((one) => one !== undefined),
    };
    if (!isDeepStrictEqual(versionOf(config), before)) onChange(config);
  }

  const polling = runPeriodically(POLL_INTERVAL_MS, poll, onError);
  async function runNow() {
    for (let polls = 0; polls < POLLS_UNTIL_STABLE; polls++)
      await polling.runNow();
  }
  return { ...polling, runNow };
}
