import { callRequest } from "../../dist/src/calls/request.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { reportDialog } from "../../dist/src/operations/holds/dialog.js";
import { requestCall } from "../../dist/src/operations/holds/request.js";
import { reportSession } from "../../dist/src/operations/sessions/report.js";

/** A call that runs on a yes at the terminal before its denial, and a denial that a session hears of late. */
export async function playSession(desk, hook, lead) {
  async function shown(path) {
    const call = { connector: "files", action: "write", args: { path } };
    const request = callRequest.parse({ ...call, at_terminal: true });
    const { execution_id: id } = await requestCall(desk, hook, request);
    await reportDialog(desk, hook, id, "open");
    return id;
  }
  const deny = (id) => actOnItem(desk, lead, id, { action: "deny" });
  const session = { id: "one", state: "working", at: 1, resume: "coder one" };

  const [overtaken, left] = [await shown("/a"), await shown("/b")];
  await deny(overtaken);
  await reportDialog(desk, hook, overtaken, "ran");
  await reportSession(desk, hook, { ...session, awaits: left });
  await deny(left);
  await reportSession(desk, hook, { ...session, state: "finished" });
}
