/** Most urgent first. */
export const SEVERITIES = ["P0", "P1", "P2", "P3"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The scales that scanners and incident tools use. SEV1 is the top of most, so it is a P0. */
const SPELLINGS: [RegExp, Severity][] = [
  [/^(p0|critical|sev(erity)?[ _-]?[01])$/, "P0"],
  [/^(p1|high|sev(erity)?[ _-]?2)$/, "P1"],
  [/^(p2|medium|moderate|sev(erity)?[ _-]?3)$/, "P2"],
  [/^(p[3-9]|low|info|informational|sev(erity)?[ _-]?[4-9])$/, "P3"],
];

/** A finding's severity as its source spells it. Undefined if it is on no scale known here. */
export function readSeverity(given: unknown): Severity | undefined {
  const value = given ?? "";
  if (typeof value !== "string") return undefined;
  const spelled = value.trim().toLowerCase();
  if (spelled === "") return "P3";
  return SPELLINGS.find(([spelling]) => spelling.test(spelled))?.[1];
}
