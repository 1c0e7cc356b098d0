/** Most urgent first. */
export const SEVERITIES = ["P0", "P1", "P2", "P3"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The words that scanners, logs, trackers and pagers use. SEV1 is the top of most scales, so it is P0. */
const WORDS: Record<Severity, string> = {
  P0: "p0 sev0 sev1 critical crit urgent fatal blocker blocking emergency emerg panic alert disaster catastrophic highest veryhigh immediate page",
  P1: "p1 sev2 high error err major severe serious important failure failed fail",
  P2: "p2 sev3 medium med moderate warning warn average normal",
  P3: "low lowest verylow minor trivial negligible notice note info information informational hint suggestion style cosmetic debug trace verbose none ok",
};
const LOW_NUMBER = /^(p[3-9]|sev[4-9])$/;

/** Reads a finding's severity as its source spells it. Undefined if the word is unknown. */
export function readSeverity(given: unknown): Severity | undefined {
  const value = given ?? "";
  if (typeof value !== "string") return undefined;
  if (value.trim() === "") return "P3";
  const word = value
    .toLowerCase()
    .replace(/[\s_-]/g, "")
    .replace(/^severity/, "sev");
  if (LOW_NUMBER.test(word)) return "P3";
  return SEVERITIES.find((one) => WORDS[one].split(" ").includes(word));
}
