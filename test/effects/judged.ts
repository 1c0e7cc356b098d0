import { effectsOf } from "../../src/effects/effects.ts";

export const WORKSPACE = {
  root: "/home/dev/app",
  home: "/home/dev",
  branch: "feature/login",
};

export const partsOf = (command, context = {}) =>
  effectsOf(command, { workspace: WORKSPACE, ...context });

/** All that a line does, sorted. `read` is left out beside anything else, and `gate` stands for its `system`. */
export function effectsIn(command, context = {}) {
  const effects = new Set(
    partsOf(command, context).flatMap(({ effects, touchesGate }) =>
      effects.map((one) => (touchesGate && one === "system" ? "gate" : one)),
    ),
  );
  if (effects.size > 1) effects.delete("read");
  return [...effects].sort();
}
