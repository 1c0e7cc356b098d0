/** What a call can do. The harmless effects come first. */
export const EFFECTS = [
  "read",
  "edit",
  "run",
  "fetch",
  "install",
  "share",
  "ship",
  "destroy",
  "outside",
  "secret",
  "system",
  "unknown",
] as const;
export type Effect = (typeof EFFECTS)[number];

/** The effects of ordinary work in a project. */
export const EVERYDAY_EFFECTS: Effect[] = ["read", "edit", "run", "fetch"];

/** An effect, or a change to the desk's own gate, which also counts as `system`. */
export type EffectOrGate = Effect | "gate";

/** How each effect is described when nothing more exact is known. */
export const PLAIN_WORDS: Record<EffectOrGate, string> = {
  read: "Changes nothing",
  edit: "Changes files in the project",
  run: "Runs the project's code or tools",
  fetch: "Reads from the network",
  install: "Brings in new code",
  share: "Makes a change that others will see",
  ship: "Changes something that others depend on",
  destroy: "Deletes work or data",
  outside: "Writes or sends data outside the project",
  secret: "Reads a credential",
  system: "Changes this machine, or switches off a check",
  unknown: "Has effects that are unknown",
  gate: "Changes the desk's gate, or decides a call",
};

export const LEAVES_SANDBOX = "Runs outside the sandbox, with your credentials";

/** Effects as a phrase within a sentence: "brings in new code and deletes work or data". */
export function describeEffects(effects: readonly string[]): string {
  return effects
    .map((effect) => PLAIN_WORDS[effect as Effect] ?? effect)
    .map((words) => words.charAt(0).toLowerCase() + words.slice(1))
    .join(" and ");
}

/** An absolute path outside the project that a call changes, or a folder there that it works in. */
export interface OutsidePath {
  path: string;
  isFolder?: boolean;
}

/** One command of a line, or one thing that a tool call does. */
export interface Part {
  /** Its program and subcommand, such as `git push`. Absent if it cannot be read. */
  name?: string;
  /** Its assignments and words. Absent if any of them is unknown, or if it is given input. */
  words?: string[];
  effects: Effect[];
  /** A short, masked description of each effect, such as "Force-pushes to main". */
  says: Partial<Record<Effect, string>>;
  /** It changes the gate's files, reads its tokens or decides a call. */
  touchesGate: boolean;
  /** It is `unknown` only because it runs a program or code that the catalogue cannot see into. */
  isUnlisted?: true;
  /** For a file tool: the absolute path that makes it `outside`. */
  outsidePath?: string;
}

/** A part with a single effect. */
export function part(given: EffectOrGate, says = PLAIN_WORDS[given]): Part {
  const touchesGate = given === "gate";
  const effect = touchesGate ? "system" : given;
  return { effects: [effect], says: { [effect]: says }, touchesGate };
}
