import type { Workspace } from "../../../src/calls/call.ts";
import type { Plan, SandboxRules } from "../../../src/calls/plan.ts";
import type { Connection } from "./connection.ts";
import { InvalidReply, networkCodeOf, send } from "./http.ts";

export interface PlanRequest {
  command: string;
  cwd: string;
  workspace: Workspace;
  variables?: string[];
  signs_commits: boolean;
}

/** Asks the desk how to checkpoint and confine a shell command. That decides nothing about it. */
export async function fetchPlan(connection: Connection, request: PlanRequest) {
  const post = () =>
    send(connection, { method: "POST", path: "/v1/plans", body: request });
  const { body } = await post().catch((error) => {
    // A connection that was kept alive during a wait may have been closed since.
    if (networkCodeOf(error) === "ECONNRESET") return post();
    if (error.code !== "not_found") throw error;
    throw new InvalidReply(connection, "shows that it is older than this hook");
  });
  if (!Array.isArray(body.delegated))
    throw new InvalidReply(connection, "is not a plan");
  return body as unknown as Plan & { sandbox?: SandboxRules };
}
