import type { Call } from "../calls/call.ts";
import type { Json } from "../input/json.ts";
import type { Catalogue } from "./catalogue/entry.ts";
import type { Surroundings } from "./surroundings.ts";

/** What a policy file adds to the shipped catalogue. */
export interface Knowledge
  extends Pick<Surroundings, "catalogue" | "protectedBranches"> {
  /** The file's own programs, and where they start. */
  own?: { programs: Catalogue; line: number };
  /** `programs` and `wrappers` as they are in the file. */
  written: { programs: Json; wrappers: string[] };
  /** Differs whenever the rest does. */
  hash: string;
}

export function surroundingsOf(call: Call, knowledge: Knowledge): Surroundings {
  const { cwd } = call.args;
  return {
    cwd: typeof cwd === "string" ? cwd : undefined,
    workspace: call.workspace,
    catalogue: knowledge.catalogue,
    protectedBranches: knowledge.protectedBranches,
  };
}
