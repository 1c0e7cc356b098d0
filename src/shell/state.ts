import { ANYTHING, EMPTY, either, GAP, type Value } from "./value.ts";

/** Stands for a folder that is not known. */
export const UNKNOWN_FOLDER = "/\u2026";

/** A working folder, and the git branch that is checked out there. */
export interface Location {
  cwd: string;
  branch?: string | undefined;
  /** The shell is only here if a `cd` failed. */
  isAfterFailedCd?: boolean;
}

/** What the shell could be like between two commands, over all the branches that lead there. */
export interface State {
  locations: Location[];
  variables: ReadonlyMap<string, Value>;
  /** `set -e` is on. */
  stopsOnError?: boolean;
}

/** The state after a command succeeds, and after it fails. Each is undefined if the shell cannot go on that way. */
export interface Outcome {
  ok: State | undefined;
  failed: State | undefined;
  output: Value;
}

const MAX_LOCATIONS = 6;

function mergedLocations(all: Location[]): Location[] {
  const distinct = new Map<string, Location>();
  for (const one of all) {
    const key = `${one.cwd}${GAP}${one.branch}`;
    if (!distinct.has(key) || !one.isAfterFailedCd) distinct.set(key, one);
  }
  const rank = (one: Location) => (one.isAfterFailedCd ? 1 : 0);
  const sorted = [...distinct.values()].sort((a, b) => rank(a) - rank(b));
  if (sorted.length <= MAX_LOCATIONS) return sorted;
  const dropped = sorted.splice(MAX_LOCATIONS - 1);
  const isAfterFailedCd = dropped.every((one) => one.isAfterFailedCd);
  return [...sorted, { cwd: UNKNOWN_FOLDER, isAfterFailedCd }];
}

function mergedVariables(a: State["variables"], b: State["variables"]) {
  if (a === b) return a;
  const names = new Set([...a.keys(), ...b.keys()]);
  return new Map(
    [...names].map((name) => [name, either(a.get(name), b.get(name))]),
  );
}

/** The state where two branches of a script meet. */
export function merged(a: State, b: State | undefined): State;
export function merged(a?: State, b?: State): State | undefined;
export function merged(a?: State, b?: State): State | undefined {
  if (!a || !b || a === b) return a ?? b;
  return {
    locations:
      a.locations === b.locations
        ? a.locations
        : mergedLocations([...a.locations, ...b.locations]),
    variables: mergedVariables(a.variables, b.variables),
    stopsOnError: a.stopsOnError && b.stopsOnError,
  };
}

export function withVariable(state: State, name: string, value: Value): State {
  return { ...state, variables: new Map(state.variables).set(name, value) };
}

/** An outcome with the same state whether the command succeeds or fails. */
export function always(state: State, output = EMPTY): Outcome {
  return { ok: state, failed: state, output };
}

/** The value of `$PWD`. */
export function cwdOf({ locations }: State): Value {
  const intended = locations.filter((one) => !one.isAfterFailedCd);
  const [text, other] = new Set(intended.map((one) => one.cwd));
  return text && !other ? { text } : ANYTHING;
}
