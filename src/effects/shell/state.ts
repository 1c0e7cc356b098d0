import { NOWHERE } from "../place.ts";
import type { Spot } from "../step.ts";
import { GAP, madeFrom, type Value } from "../value.ts";

/** What the shell may be like between two commands. */
export interface State {
  spots: Spot[];
  variables: ReadonlyMap<string, Value>;
  /** `set -e` is on. */
  stopsOnError?: boolean;
}

/** The shell after a command succeeds, and after it fails. None where it goes no further. */
export interface Outcome {
  ok: State | undefined;
  failed: State | undefined;
  output: Value;
}

const MAX_SPOTS = 6;

function mergedSpots(all: Spot[]): Spot[] {
  const spots = new Map<string, Spot>();
  for (const spot of all) {
    const key = `${spot.cwd}${GAP}${spot.branch}`;
    if (!spots.has(key) || !spot.isAstray) spots.set(key, spot);
  }
  const kept = [...spots.values()].sort(
    (a, b) => Number(a.isAstray ?? 0) - Number(b.isAstray ?? 0),
  );
  if (kept.length <= MAX_SPOTS) return kept;
  const isAstray = kept.slice(MAX_SPOTS - 1).every((spot) => spot.isAstray);
  return [...kept.slice(0, MAX_SPOTS - 1), { cwd: NOWHERE, isAstray }];
}

/** One of two values, and not known which. */
export function either(a: Value | undefined, b: Value | undefined): Value {
  if (a && b && a.text === b.text) return a === b ? a : madeFrom(a.text, a, b);
  const given = [a, b].filter((one) => one !== undefined);
  const isWild = given.some(({ text }) => /^[-/~]|\.\.|\s/.test(text));
  const namesSecret = given.some(({ text }) =>
    /\.env\b|\.ssh|\.pem$|\.key$/.test(text),
  );
  return madeFrom(GAP, ...given, { text: "", isWild, namesSecret });
}

function mergedVariables(a: State["variables"], b: State["variables"]) {
  if (a === b) return a;
  const names = new Set([...a.keys(), ...b.keys()]);
  return new Map(
    [...names].map((name) => [name, either(a.get(name), b.get(name))]),
  );
}

export function merged(
  a: State | undefined,
  b: State | undefined,
): State | undefined {
  if (!a || !b || a === b) return a ?? b;
  return {
    spots:
      a.spots === b.spots ? a.spots : mergedSpots([...a.spots, ...b.spots]),
    variables: mergedVariables(a.variables, b.variables),
    stopsOnError: a.stopsOnError && b.stopsOnError,
  };
}

export function withVariable(state: State, name: string, value: Value): State {
  return { ...state, variables: new Map(state.variables).set(name, value) };
}

export function unchanged(state: State, output: Value): Outcome {
  return { ok: state, failed: state, output };
}
