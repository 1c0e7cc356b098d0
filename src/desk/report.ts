import { z } from "zod";
import { maskOptional, maskText } from "../calls/masking.ts";
import { isoTime, optional } from "../fields.ts";
import { SEVERITIES, type Severity } from "./severity.ts";

export const MAX_RUN_BYTES = 16 * 1024 * 1024;
export const MAX_FINDINGS = 10_000;

/** A finding as its source states it, masked. */
export interface Report {
  title: string;
  detail?: string;
  url?: string;
  severity: Severity;
  kind?: string;
  /** People or groups, sorted. */
  for: string[];
  /** The desk's own findings: how often it has happened, or the pause that it stands for. */
  count?: number;
  pause?: number;
}

function severityOf(given: unknown): Severity {
  const spelled = typeof given === "string" ? given.trim().toUpperCase() : "";
  return SEVERITIES.find((severity) => severity === spelled) ?? "P3";
}

const line = z.string().trim().min(1).max(2000);
const name = z.string().trim().toLowerCase().min(1).max(100);
const blankAsAbsent = (value: unknown) => (value === "" ? undefined : value);

export const findingInput = z.strictObject({
  title: line,
  key: optional(
    z.union([line, z.number().transform(String)], "must be text"),
  ).describe("Stable within the source. Defaults to the title."),
  detail: optional(z.string().max(100_000)),
  url: z.preprocess(
    blankAsAbsent,
    optional(
      z
        .url({
          protocol: /^https?$/,
          error: "must be an http or https address",
        })
        .max(2000),
    ),
  ),
  severity: z.unknown().optional().describe("P0 to P3. Anything else is P3."),
  kind: optional(z.string().trim().toLowerCase().max(100)),
  for: optional(
    z.union(
      [z.array(name).max(50), name.transform((one) => [one])],
      "must be a list of people or groups",
    ),
  ),
});
export type FindingInput = z.output<typeof findingInput>;

export const runInput = z.strictObject({
  // The count comes first, so that an oversized run is refused before each finding is read.
  findings: z
    .array(z.unknown())
    .max(MAX_FINDINGS, `holds more than the limit of ${MAX_FINDINGS} findings`)
    .pipe(z.array(findingInput)),
  ran_at: optional(isoTime),
});
export type RunInput = z.output<typeof runInput>;

export function reportOf(input: FindingInput, defaultFor: string[]): Report {
  return {
    title: maskText(input.title),
    detail: maskOptional(input.detail) || undefined,
    url: maskOptional(input.url),
    severity: severityOf(input.severity),
    kind: maskOptional(input.kind) || undefined,
    for: [...new Set(input.for?.length ? input.for : defaultFor)].sort(),
  };
}
