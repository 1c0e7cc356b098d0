import { scopeOf } from "../../dist/src/calls/scope.js";
import { letPass, reportPass } from "../../dist/src/operations/holds/pass.js";
import { judge } from "../../dist/src/verdict/judge.js";

export async function playPasses(desk, agent) {
  const call = { agent: "support", connector: "crm", action: "note", args: {} };
  const judged = judge({ ...call, risk: "read" }, desk.config);
  const { execution_id } = await desk.ledger.transact((tx) =>
    letPass(desk, tx, { call, scope: scopeOf(call) }, judged),
  );
  await reportPass(desk, agent, execution_id, { ok: true });
}
