import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { readTextFile } from "../input/text-file.ts";
import { messageOf, Refusal } from "../refusal.ts";
import {
  type Config,
  type ConfigProblem,
  NO_TEAM_FILE,
  type Place,
  policyPlace,
  type TeamConfig,
  teamFrom,
  teamPlace,
} from "./config.ts";
import { missingNames, nextPolicy, refused } from "./reload.ts";
import type { Settings } from "./settings.ts";

// Reading by path sees renames, swapped symlinks and network mounts, which fs.watch can miss.
const LOOK_EVERY = 250;
/** A file counts once it has been the same for this many looks, so a write in progress does not. */
const STEADY_LOOKS = 3;

type Content = { text: string } | { fault: string };

function contentAt({ path, shown }: Place): Content {
  try {
    return { text: readTextFile(path, shown) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function textOf(content: Content): string {
  if ("fault" in content) throw new Refusal("invalid", content.fault);
  return content.text;
}

/** Follows one file. `look` is true at the moment when a change in it has settled. */
class Follower {
  /** What the file holds, unless it is changing. */
  settled: Content | undefined;
  #seen: Content | undefined;
  #looks = 0;

  look(place: Place): boolean {
    const content = contentAt(place);
    if (!isDeepStrictEqual(content, this.#seen)) {
      this.#seen = content;
      this.#looks = 0;
      this.settled = undefined;
    }
    if (++this.#looks !== STEADY_LOOKS) return false;
    this.settled = content;
    return true;
  }
}

class Reloader {
  readonly #settings: Settings;
  readonly #teamFile = new Follower();
  readonly #policyFile = new Follower();
  #people: TeamConfig;
  #policy: Config["policy"];
  #policyText = "";
  #teamProblem: ConfigProblem | undefined;
  #policyProblem: ConfigProblem | undefined;

  constructor(settings: Settings, first: Config) {
    const { team, teamHash, policyPath } = first;
    this.#settings = settings;
    this.#people = { team, teamHash, policyPath };
    this.#policy = first.policy;
    const content = contentAt(policyPlace(settings, policyPath));
    if ("text" in content) this.#policyText = content.text;
  }

  /** What is in force, if either file has changed. */
  look(): Config | undefined {
    const teamChanged = this.#teamFile.look(teamPlace(this.#settings));
    if (teamChanged) this.#takeTeam();
    const place = policyPlace(this.#settings, this.#people.policyPath);
    if (!this.#policyFile.look(place) && !teamChanged) return undefined;
    this.#takePolicy(place.shown);
    const problems = [this.#teamProblem, this.#policyProblem]
      .filter((problem) => problem !== undefined)
      .concat(missingNames(this.#policy, this.#people.team));
    return { ...this.#people, policy: this.#policy, problems };
  }

  #takeTeam(): void {
    const { path, shown } = teamPlace(this.#settings);
    const content = this.#teamFile.settled;
    const { teamHash, policyPath } = this.#people;
    this.#teamProblem = undefined;
    if (!content || (teamHash === NO_TEAM_FILE && !existsSync(path))) return;
    try {
      const next = teamFrom(textOf(content), shown, this.#settings);
      this.#people = { ...next, policyPath: next.policyPath ?? policyPath };
      if (next.policyPath !== undefined || policyPath === undefined) return;
      // The shipped default could be looser, and the line may have been lost by accident.
      this.#teamProblem = {
        key: "team-file-policy",
        title: `The team file names no policy now, and ${policyPath} stays in force`,
        detail: `${shown}: add \`policy: ${policyPath}\`. The desk will not start again without a policy line.`,
        severity: "P1",
      };
    } catch (error) {
      this.#teamProblem = refused("team", error);
    }
  }

  #takePolicy(file: string): void {
    const content = this.#policyFile.settled;
    if (!content) return;
    try {
      const text = textOf(content);
      this.#policy = nextPolicy(
        { text, file },
        { last: this.#policy, before: this.#policyText },
        this.#people.team,
      );
      this.#policyText = text;
      this.#policyProblem = undefined;
    } catch (error) {
      this.#policyProblem = refused("policy", error);
    }
  }
}

function summaryOf({ teamHash, policy, problems }: Config) {
  return [teamHash, policy.file, policy.hash, problems];
}

/** Calls `onChange` when the team, the policy or their problems change. Returns how to stop. */
export function watchConfig(
  settings: Settings,
  first: Config,
  onChange: (config: Config) => void,
): () => void {
  const reloader = new Reloader(settings, first);
  let current = first;
  const timer = setInterval(() => {
    const next = reloader.look();
    if (!next || isDeepStrictEqual(summaryOf(next), summaryOf(current))) return;
    current = next;
    onChange(next);
  }, LOOK_EVERY).unref();
  return () => clearInterval(timer);
}
