import { toolOf } from "../../../src/calls/call.ts";
import { callRequest } from "../../../src/calls/request.ts";
import { runInput } from "../../../src/findings/report.ts";
import type { Context } from "../../../src/operations/context.ts";
import { reportRun } from "../../../src/operations/findings/report.ts";
import { cancelHold } from "../../../src/operations/holds/close.ts";
import { listOwnHolds } from "../../../src/operations/holds/read.ts";
import { requestCall } from "../../../src/operations/holds/request.ts";
import {
  createToken,
  revokeTokens,
} from "../../../src/operations/oversight/tokens.ts";
import type { Actor } from "../../../src/team/actor.ts";
import { hashOfSecret } from "../../../src/team/tokens.ts";
import { columns } from "../../terminal/print.ts";
import { CALLS, FINDINGS } from "./samples.ts";

/** The name of both the agent and the source. */
const DEMO = "demo";

/** The samples go through the real policy, sent by a real agent whose token is revoked afterwards. */
async function asDemoAgent<T>(
  context: Context,
  work: (agent: Actor) => Promise<T>,
) {
  const secret = await createToken(context, { kind: "agent", name: DEMO });
  try {
    return await work({ surface: "cli", token: hashOfSecret(secret) });
  } finally {
    await revokeTokens(context, secret);
  }
}

export function sendSamples(context: Context) {
  return asDemoAgent(context, async (agent) => {
    const calls = [];
    for (const sample of CALLS) {
      const request = callRequest.parse({ ...sample, again: true });
      calls.push({
        tool: toolOf(sample),
        ...(await requestCall(context, agent, request)),
      });
    }
    const run = runInput.parse({ findings: FINDINGS });
    const { ids } = await reportRun(context, agent, DEMO, run);
    return { calls, findings: ids };
  });
}

export function clearSamples(context: Context) {
  return asDemoAgent(context, async (agent) => {
    const cancelled = (await listOwnHolds(context, agent)).map(({ id }) => id);
    for (const id of cancelled) await cancelHold(context, agent, id);
    await reportRun(context, agent, DEMO, runInput.parse({ findings: [] }));
    return { cancelled };
  });
}

export function linesOfSamples({
  calls,
  findings,
}: Awaited<ReturnType<typeof sendSamples>>): string[] {
  const rows = calls.map(({ tool, status, approval_url = "", reason = "" }) =>
    status === "pending_approval"
      ? [`  ${tool}`, "held", approval_url]
      : [`  ${tool}`, status, reason],
  );
  return [
    `The agent "${DEMO}" made ${calls.length} sample calls and reported ${findings.length} findings. Nothing real will run.`,
    "",
    ...columns(rows),
    "",
    "See them with `desk`, in a browser with `desk login`, or in chat with /desk.",
    "`desk demo --clear` takes them away.",
  ];
}
