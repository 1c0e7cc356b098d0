import { z } from "zod";
import { maskOptional, maskText } from "../calls/masking.ts";
import { readSeverity, type Severity } from "../calls/severity.ts";
import { workspace } from "../calls/workspace.ts";
import { isoTime, optional } from "../input/fields.ts";
import { shorten } from "../text/shorten.ts";

export const MAX_RUN_BYTES = 16 * 1024 * 1024;
export const MAX_FINDINGS = 10_000;

/** A finding as its source reported it, with secrets masked. */
export interface Report {
  title: string;
  detail?: string;
  url?: string;
  severity: Severity;
  kind?: string;
  /** People or groups, sorted. */
  for: string[];
  /** Answers to choose from. */
  options?: string[];
  /** The top folder of the project that it came from, if its source said. */
  project?: string;
  /**
   * Set if it has a card of its own, which goes to the default channel or to the DMs of the people
   * it names.
   */
  posted?: "channel" | "people";
  /** How long its card is kept out of chat, in milliseconds. */
  postAfter?: number;
  /** The person who is also asked this question in a coding agent's own dialog. */
  terminal?: string;
  /** For the desk's own findings: how often it has happened, or the number of the pause. */
  count?: number;
  pause?: number;
  /** The agent that is at its max_open. */
  agent?: string;
}

const SCALES = "P0 to P3; critical, high, medium or low; or SEV1 to SEV4";
/** An unknown severity may mean something serious, so it must not rank last. */
const UNKNOWN_SEVERITY = "P1";
const MOST_NAMED = 10;

const line = z.string().trim().min(1).max(2000);
const name = z.string().trim().toLowerCase().min(1).max(100);
const blankAsAbsent = (value: unknown) => (value === "" ? undefined : value);

const MOST_OPTIONS = 10;
const options = z
  .array(z.string().trim().min(1).max(200))
  .max(MOST_OPTIONS)
  .refine(
    (all) => new Set(all.map((one) => one.toLowerCase())).size === all.length,
    "must differ from each other, and by more than letter case",
  );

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
  severity: z
    .unknown()
    .optional()
    .describe(
      `${SCALES}. Other usual words are read too. An unknown one is P1, with a warning.`,
    ),
  kind: optional(z.string().trim().toLowerCase().max(100)),
  for: optional(
    z.union(
      [z.array(name).max(50), name.transform((one) => [one])],
      "must be a list of people or groups",
    ),
  ),
  options: optional(options).describe("Answers to offer, each as a button."),
});
export type FindingInput = z.output<typeof findingInput>;

export const additionInput = findingInput.extend({
  workspace: optional(workspace).describe(
    "Where the agent works. Only sessions in that project are briefed with the answer.",
  ),
  at_once: optional(z.boolean()).describe(
    "Post it now, as a question with a card of its own. The default for a finding with options.",
  ),
  at_terminal: optional(z.boolean()).describe(
    "From a hook: the agent's person is asked too, so the card waits 30 seconds.",
  ),
});
export type AdditionInput = z.output<typeof additionInput>;

export const runInput = z.strictObject({
  // The count comes first, so that an oversized run is refused before each finding is read.
  findings: z
    .array(z.unknown())
    .max(MAX_FINDINGS, `holds more than the limit of ${MAX_FINDINGS} findings`)
    .pipe(z.array(findingInput)),
  ran_at: optional(isoTime),
});
export type RunInput = z.output<typeof runInput>;

/** Warns about unknown severities. Refusing the run instead would lose its findings. */
export function severityWarning(inputs: FindingInput[]): string | undefined {
  const unknown = inputs.filter(({ severity }) => !readSeverity(severity));
  if (unknown.length === 0) return undefined;
  const values = [
    ...new Set(unknown.map(({ severity }) => JSON.stringify(severity))),
  ];
  const named = values
    .slice(0, MOST_NAMED)
    .map((value) => shorten(maskText(value), 60));
  const more =
    values.length > MOST_NAMED ? ` and ${values.length - MOST_NAMED} more` : "";
  const ranked =
    unknown.length === 1
      ? "1 finding ranks"
      : `${unknown.length} findings rank`;
  return `Unknown severity ${named.join(", ")}${more}: ${ranked} as ${UNKNOWN_SEVERITY}. Use ${SCALES}.`;
}

export function reportOf(
  input: FindingInput & Partial<AdditionInput>,
  defaultFor: string[],
): Report {
  return {
    title: maskText(input.title),
    detail: maskOptional(input.detail) || undefined,
    url: maskOptional(input.url),
    severity: readSeverity(input.severity) ?? UNKNOWN_SEVERITY,
    kind: maskOptional(input.kind) || undefined,
    for: [...new Set(input.for?.length ? input.for : defaultFor)].sort(),
    options: input.options?.length
      ? input.options.map((option) => maskText(option))
      : undefined,
    project: maskOptional(input.workspace?.root),
  };
}
