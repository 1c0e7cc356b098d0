import { callRequest } from "../../dist/src/calls/request.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { reportOutcome } from "../../dist/src/operations/holds/close.js";
import { requestCall } from "../../dist/src/operations/holds/request.js";
import { revokeGrant } from "../../dist/src/operations/oversight/grants.js";

/** One grant that is revoked, and one that releases a waiting call, is used and stays in force. */
export async function playGrants(desk, agent, lead) {
  const note = async (customer, text) => {
    const call = { connector: "crm", action: "note", args: { customer, text } };
    const body = callRequest.parse(call);
    return (await requestCall(desk, agent, body, text)).execution_id;
  };
  const grant = (id) =>
    actOnItem(desk, lead, id, { action: "approve", grant: "8h" });

  await revokeGrant(desk, lead, (await grant(await note("a", "one"))).grant.id);
  await note("b", "waits");
  await grant(await note("b", "granted"));
  await reportOutcome(desk, agent, await note("b", "covered"), { ok: true });
}
