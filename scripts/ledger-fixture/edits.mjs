import { callRequest } from "../../dist/src/calls/request.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { requestCall } from "../../dist/src/operations/holds/request.js";

/** A call that is edited, approved and collected. */
export async function playEdits(desk, agent, lead) {
  const call = callRequest.parse({
    connector: "shop",
    action: "credit",
    args: { customer: "a", amount: 84000 },
    accepts_edits: true,
  });
  const { execution_id: id } = await requestCall(desk, agent, call);
  await actOnItem(desk, lead, id, {
    action: "approve",
    args: { amount: 9000 },
  });
  await requestCall(desk, agent, call);
}
