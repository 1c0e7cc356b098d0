import { expect, test } from "vitest";
import { holds } from "../../src/ledger/views.ts";
import { undoReceipt, withReceipt } from "../../src/operations/desk/receipt.ts";
import { inSlack, useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const policy =
  "policies: [{ match: gmail.send, action: require_approval, approvers: [finance], quorum: 2 }]";

test("a manager's Undo of their own vote leaves another's denial standing", async () => {
  const { desk, ask, click } = await newDesk({ policy });
  const id = (await ask()).execution_id;
  const lead = inSlack("lead");
  const about = { ids: [], pressed: "approve" };
  const receipt = await withReceipt(desk, lead, about, async () => [
    { id, acted: await click("lead", id) },
  ]);
  await click("cfo", id, "deny");
  await expect(undoReceipt(desk, lead, receipt.id)).rejects.toThrow(
    "denied by cfo",
  );
  expect((await desk.ledger.get(holds, id)).state.status).toBe("denied");
});
