import { effectsOf } from "../../src/effects/effects.ts";

export const WORKSPACE = {
  root: "/home/dev/app",
  home: "/home/dev",
  branch: "feature/login",
};

export const partsOf = (command, around = {}) =>
  effectsOf(command, { workspace: WORKSPACE, ...around });

/** All that a line does, sorted. `read` is left out beside anything else, and `gate` stands for its `system`. */
export function marksOf(command, around = {}) {
  const marks = new Set(
    partsOf(command, around).flatMap(({ effects, touchesGate }) =>
      effects.map((one) => (touchesGate && one === "system" ? "gate" : one)),
    ),
  );
  if (marks.size > 1) marks.delete("read");
  return [...marks].sort();
}
