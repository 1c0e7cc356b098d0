import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { callJob, withoutRuntimeFields } from "../../src/calls/request.ts";
import { cardOf } from "../../src/cards/hold/card.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { addCall } from "../../src/reports/audit-rows.ts";
import { STARTER, workspace } from "../policy/starter.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const policy = readFileSync(STARTER, "utf8");
const bash = (command, branch = workspace.branch) => ({
  connector: "claude",
  action: "Bash",
  args: { command },
  workspace: { ...workspace, branch },
});
const jobOf = (call) =>
  callJob.parse(
    withoutRuntimeFields({ ...call, agent: "a", execution_id: "e" }),
  );

test("a yes to a push from one branch does not follow to another", async () => {
  const { ask, click } = await freshDesk({ policy });
  const { execution_id } = await ask(bash("git push"));
  await click("lead", execution_id);
  expect((await ask(bash("git push", "main"))).status).toBe("pending_approval");
  expect((await ask(bash("git push"))).status).toBe("approved");
});

test("the card and the audit say what a call does, and where", async () => {
  const { ask, desk } = await freshDesk({ policy });
  const { execution_id } = await ask(bash("git push --force", "main"));
  const view = await viewHold(desk, execution_id);
  const card = JSON.stringify(cardOf(view));
  expect(card).toContain("Force-pushes to main");
  expect(card).toContain(workspace.root);
  const row = {};
  addCall(row, view.hold, {});
  expect(row.workspace.branch).toBe("main");
});

test.each([
  ["plain", "git push"],
  ["masked", "API_TOKEN=hunter22x git push"],
])("a %s queued call is judged again in its workspace", async (_, command) => {
  const { desk, rewrite } = await freshDesk({ policy });
  const { id } = await takeJob(desk, jobOf(bash(command)));
  const statusUnder = async (next) => {
    rewrite({ policy: next });
    await refreshOpenHolds(desk);
    return (await viewHold(desk, id)).hold.state.status;
  };
  expect(await statusUnder(`${policy}# A comment\n`)).toBe("pending");
  const stricter = policy.replace("effect: gate", "effect: [gate, ship]");
  expect(await statusUnder(`${stricter}protected_branches: [feature/*]`)).toBe(
    "blocked",
  );
});

test("a runtime's own field named workspace is passed over", () => {
  expect(jobOf({ ...bash("ls"), workspace: "acme" }).workspace).toBeUndefined();
});

test("a root that is no absolute path is refused", async () => {
  const { ask } = await freshDesk({ policy });
  expect(() => ask({ ...bash("ls"), workspace: { root: "app" } })).toThrow(
    /workspace.root.*absolute path/,
  );
});
