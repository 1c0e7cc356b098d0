// A step names a call and never an id, so that a sequence still makes sense with steps left out.
import {
  argsOf,
  type Call,
  type Caller,
  type Policy,
  type RuleName,
  type SESSIONS,
  TOOLS,
  type Tool,
} from "./world.ts";

/** The latest hold of a call, or of the queue's job with that id. */
export interface Target {
  call: Call;
  job?: string;
  /** The hold before the latest. */
  older?: boolean;
}

export interface Ask extends Target {
  kind: "ask";
  key?: string;
  named?: boolean;
  again?: boolean;
  acceptsEdits?: boolean;
  via?: "hook" | "proxy";
  atTerminal?: boolean;
  /** The agent's own rules ask about the call. */
  prompted?: boolean;
  /** Two such requests race. */
  twice?: boolean;
}

export interface Job {
  kind: "job";
  call: Call;
  job: string;
  acceptsAllow?: boolean;
  acceptsEdits?: boolean;
}

export interface Press extends Target {
  person: string;
  /** The card whose round is sent. The terminal sends none. */
  card?: "current" | "stale";
}

export interface Vote extends Press {
  kind: "approve" | "deny";
  /** The wording that the call is edited to. */
  edit?: number;
  /** On the web, which gives a receipt. */
  withReceipt?: boolean;
}

export interface Undo extends Press {
  kind: "undo";
  how?: "own" | "receipt";
}

export interface MakeGrant extends Press {
  kind: "grant";
  minutes: number;
  withOffer?: boolean;
}

export interface PauseStep {
  kind: "pause";
  block?: boolean;
  agent?: string;
  tool?: Tool;
  /** What it names of the tool's connector. Otherwise it is for all of that. */
  only?: "the tool" | "another tool";
  minutes?: number;
}

export type QuestionStep =
  | { kind: "question"; words: string; key?: string }
  | {
      kind: "answer";
      person: string;
      answer: "yes" | "no" | "drop" | "reopen";
      stale?: boolean;
    }
  | { kind: "undo answer"; person: string; older?: boolean };

export type DialogStep = "open" | "skip" | "yes" | "no" | "ran";

export interface StopWaiting extends Target {
  kind: "stop waiting";
  session: keyof typeof SESSIONS;
}

export interface SessionStep {
  kind: "session";
  caller: Caller;
  session: keyof typeof SESSIONS;
  state: "started" | "working" | "finished" | "stuck" | "ended" | "closed";
}

/** After one of these that is `late`, the next step comes before the service has reviewed its holds. */
type Change = { late?: boolean } & (
  | { kind: "policy"; tool: Tool; rule: RuleName }
  | { kind: "team"; finance: string[] }
  /** `covers` is an index into COVERS. */
  | { kind: "covers"; covers: number }
  | { kind: "lose history" }
  | { kind: "delete always" }
);

export type Step =
  | Ask
  | Vote
  | Undo
  | MakeGrant
  /** With `byAgent`, the call's own token presses in the person's place. */
  | ({ kind: "always"; byAgent?: boolean } & Press)
  | PauseStep
  | QuestionStep
  | Change
  | Job
  | ({ kind: "dialog"; step: DialogStep } & Target)
  | StopWaiting
  | SessionStep
  /** `desk mcp` starts in front of the call's connector. */
  | { kind: "proxy"; call: Call }
  | ({ kind: "cancel" } & Target)
  | { kind: "report"; call: Call; ok: boolean }
  | ({ kind: "pry"; by: Caller } & Target)
  | ({ kind: "read" | "review batch"; person: string } & Target)
  | { kind: "decide batch"; person: string; action: "approve" | "deny" }
  | { kind: "revoke"; call: Call }
  | { kind: "away" | "back"; person: string; minutes?: number }
  | { kind: "wait"; minutes: number }
  | { kind: "resume" | "settle" | "tick" };

export interface Sequence {
  policy: Policy;
  steps: Step[];
}

export function describeCall(call: Call): string {
  const place = call.root ? ` in ${call.root}` : "";
  return `${call.tool}(${Object.values(argsOf(call)).join(", ")})${place} of ${call.caller}`;
}

export function describeStep(step: Step): string {
  const { kind, person, call, edit, ...rest } = step as Vote;
  const options = Object.entries(rest)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? name : `${name}: ${value}`));
  if (edit !== undefined) {
    const edited = argsOf({ ...call, wording: edit });
    options.push(`edited to ${edited[TOOLS[call.tool].editable]}`);
  }
  return [
    person && `${person}:`,
    kind,
    call && describeCall(call),
    options.length > 0 && `[${options.join(", ")}]`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function describeSequence({ policy, steps }: Sequence): string {
  const tools = new Set(
    steps.flatMap((step) => ("call" in step ? step.call.tool : [])),
  );
  return [
    ...[...tools].map((tool) => `  The rule for ${tool}: ${policy[tool]}`),
    ...steps.map((step, index) => `  ${index + 1}. ${describeStep(step)}`),
  ].join("\n");
}
