// Judges files of settings among which people keep credentials: shell profiles, and programs' configurations.
import { exactPattern, searchPattern } from "../input/catalogue.ts";
import { isCredentialName } from "../secrets/names.ts";
import type { PathContext } from "./context.ts";
import { isListedAt } from "./place.ts";

const TOOL_SETUP = exactPattern("variables.tool-setup", "i");
const LIVE_ENVIRONMENT = searchPattern("paths.live-environments", "i");

/** Whether each alternative of a search pattern has words, and only ones such as `PATH` or `nvm`. */
function seeksToolSetup(pattern: string): boolean {
  return pattern.split("|").every((choice) => {
    const words = choice.replace(/\\[a-z]|\bexport\b/g, " ").match(/\w+/g);
    return words?.every(
      (one) => TOOL_SETUP.test(one) && !isCredentialName(one),
    );
  });
}

/** Whether showing the file may show credentials. With `sought`, only the lines that fit those patterns are shown. */
export function showsCredentials(
  path: string,
  context: PathContext,
  sought?: string[],
): boolean {
  if (isListedAt("configurations", path, context)) return true;
  const isNarrow = sought?.length && sought.every(seeksToolSetup);
  return !isNarrow && isListedAt("profiles", path, context);
}

/** Whether the word is the path of a file such as `.env.production`. */
export function isLiveEnvironment(word: string): boolean {
  return word.length < 500 && !/\s/.test(word) && LIVE_ENVIRONMENT.test(word);
}
