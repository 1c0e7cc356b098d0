// A comment or a pull request can carry what another command of its line has read.
import { isAway } from "./files.ts";
import { carriesLocalData } from "./network.ts";
import { type Line, type Step, shown } from "./step.ts";

function readOutside(step: Step): string | undefined {
  const { outsideFile, spot } = step;
  if (outsideFile) return shown(outsideFile);
  return step.onlyReads && isAway(step) ? shown(spot.cwd) : undefined;
}

/** More than the text that the line spells out. */
const takesIn = ({ readsFile, input, words }: Step) =>
  readsFile || [input, ...words].some((one) => one && carriesLocalData(one));

/** Data is not followed through pipes, variables and files, so any read of the line counts. */
export function guardPosts({ steps }: Line): void {
  const posts = steps.filter((step) => step.has("share") && takesIn(step));
  if (posts.length === 0) return;
  const source = steps.map(readOutside).find(Boolean);
  if (!source) return;
  const what = source === "…" ? "a file that may be" : `${source}, from`;
  for (const step of posts)
    step.add("outside", `May post ${what} outside the project`);
}
