import { callRequest } from "../../dist/src/calls/request.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { warnOfRejections } from "../../dist/src/operations/holds/rejections.js";
import { requestCall } from "../../dist/src/operations/holds/request.js";
import { pause, resume } from "../../dist/src/operations/oversight/pause.js";
import { parsePolicy } from "../../dist/src/policy/file/load.js";

const POLICY = `policies:
  - { match: files.write, action: always_run, limit: { calls: 5, per: 1m } }
`;
const WRITE = { connector: "files", action: "write", args: { path: "a" } };

/** A call that is let go after a pause, and a yes that is handed over and then ended by a block. */
export async function playRepeats(desk, agent, lead) {
  const policy = parsePolicy(POLICY, "policy.yaml");
  const limited = { ...desk, config: { ...desk.config, policy } };
  const ask = (more, key) =>
    requestCall(limited, agent, callRequest.parse({ ...WRITE, ...more }), key);
  await pause(desk, lead, { connector: "files" });
  await ask({});
  await resume(desk, lead);
  await ask({});

  const hook = { workspace: { root: "/app" }, hands_over: true };
  await ask(hook, "hook");
  await ask({ takes_over: true }, "proxy");
  await pause(desk, lead, { connector: "files", block: true });
  await ask(hook, "hook");
  await resume(desk, lead);
}

/** A call that waits while one like it is denied. */
export async function playWarning(desk, agent, lead) {
  const ask = async (body) => {
    const call = { connector: "mail", action: "send", args: { to: "a", body } };
    const answer = await requestCall(desk, agent, callRequest.parse(call));
    return answer.execution_id;
  };
  const [denied, waiting] = [await ask("Hello"), await ask("Hello.")];
  await actOnItem(desk, lead, denied, { action: "deny" });
  await warnOfRejections(desk, "support", [denied]);
  await actOnItem(desk, lead, waiting, { action: "deny" });
}
