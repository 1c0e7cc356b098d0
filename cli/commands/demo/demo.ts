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
import { withContext } from "../../service/open.ts";
import { columns, type Output, print } from "../../terminal/print.ts";
import { CALLS, FINDINGS } from "./samples.ts";

/** The name of both the agent and the source. */
const DEMO = "demo";

async function sendSamples(context: Context, agent: Actor) {
  const calls = [];
  for (const sample of CALLS) {
    const request = callRequest.parse({ ...sample, again: true });
    const answer = await requestCall(context, agent, request);
    calls.push({ tool: toolOf(sample), ...answer });
  }
  const run = runInput.parse({ findings: FINDINGS });
  const { ids } = await reportRun(context, agent, DEMO, run);
  return { calls, findings: ids };
}

async function clearSamples(context: Context, agent: Actor) {
  const cancelled = (await listOwnHolds(context, agent)).map(({ id }) => id);
  for (const id of cancelled) await cancelHold(context, agent, id);
  await reportRun(context, agent, DEMO, runInput.parse({ findings: [] }));
  return { cancelled };
}

/** The samples go through the real policy, sent by a real agent whose token is revoked afterwards. */
function asDemoAgent<T>(work: (context: Context, agent: Actor) => Promise<T>) {
  return withContext(async (context) => {
    const secret = await createToken(context, { kind: "agent", name: DEMO });
    const agent = { surface: "cli", token: hashOfSecret(secret) } as const;
    return work(context, agent).finally(() => revokeTokens(context, secret));
  });
}

export async function demo(options: Output & { clear?: boolean }) {
  if (options.clear) {
    const cleared = await asDemoAgent(clearSamples);
    return print(options, cleared, () => "The samples are off the desk.");
  }
  const { calls, findings } = await asDemoAgent(sendSamples);
  const rows = calls.map(({ tool, status, approval_url = "", reason = "" }) =>
    status === "pending_approval"
      ? [`  ${tool}`, "held", approval_url]
      : [`  ${tool}`, status, reason],
  );
  print(options, { calls, findings }, () => [
    `The agent "${DEMO}" made ${calls.length} sample calls and reported ${findings.length} findings. Nothing real will run.`,
    "",
    columns(rows),
    "",
    "See them with `desk`, in a browser with `desk login`, or in chat with /desk.",
    "`desk demo --clear` takes them away.",
  ]);
}
