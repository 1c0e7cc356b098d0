// The Python package as pip installs it, with no index.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { findProgram } from "../../../../scripts/programs.mjs";
import { launch, ROOT } from "../bin.ts";
import { servedDesk } from "../served-desk.ts";
import { APPROVED, PENDING, stubDesk } from "../stub-desk.ts";

const desk = servedDesk(`policy: { default_mode: risk }
policies:
  - match: stripe.refund
    action: require_approval
    editable: [amount]
    grant: { up_to: 8h }
`);

const PRELUDE = `
import asyncio
from decision_desk import CallRefused, DeskClient, DeskError
desk = DeskClient()
guard = desk.guard("stripe", "refund", accepts_edits=True, ignore=["db"],
    approval_context=lambda args: f"They paid {args['amount']} twice")

@guard
def plain(amount, note="é", db=object()):
    if amount == 13:
        raise ValueError("Card declined")
    return f"refunded {amount!r}"

@guard
async def later(amount, note="é", db=object()):
    return plain.__wrapped__(amount)

def waiting(amount):
    return asyncio.run(later(amount))

def attempt(tool, *args):
    try:
        print(tool(*args))
    except DeskError as error:
        print("DeskError", error)
    except (CallRefused, ValueError) as error:
        print(type(error).__name__, error)
`;

let site;

beforeAll(() => {
  site = mkdtempSync(join(tmpdir(), "desk-python-"));
  const flags = ["--no-index", "--no-cache-dir", "--target", site];
  execFileSync(
    findProgram("pip"),
    ["install", ...flags, join(ROOT, "adapters/agent/python")],
    {
      env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" },
      stdio: "pipe",
    },
  );
  return () => rmSync(site, { recursive: true });
});

/** -S leaves out every installed package but this one. */
function python({ env }, script) {
  const run = launch(findProgram("python"), ["-Su", "-c", PRELUDE + script], {
    env: { ...env, PYTHONPATH: site },
  });
  const printed = async () => {
    const { stdout, stderr } = await run.ended;
    expect(stderr).toBe("");
    return stdout;
  };
  return { ...run, printed };
}

async function act(id, fields) {
  const { status } = await desk.lead.post(`/v1/items/${id}/actions`, fields);
  expect(status).toBe(200);
}

describe.each(["plain", "waiting"])("a %s function", (tool) => {
  test("does not run when denied, and the error has the reason", async () => {
    const agent = await desk.agent();
    const run = python(agent, `attempt(${tool}, 5)`);
    const id = await agent.held();
    const hold = await agent.read(id);
    expect(hold.args).toEqual({ amount: 5, note: "é" });
    await desk.decide(id, "deny", "Wrong customer");
    expect(await run.printed()).toMatch(
      /^CallRefused Denied by lead: Wrong customer/,
    );
  });

  test("runs once, as edited, with the type that it was given", async () => {
    const agent = await desk.agent();
    const run = python(
      agent,
      `attempt(${tool}, 840.0); attempt(${tool}, 840.0)`,
    );
    const id = await agent.held();
    await act(id, { action: "approve", args: { amount: 90 } });
    expect(await run.printed()).toMatch(
      /^refunded 90\.0\n\n.*amount from 840 to 90\.\nCallRefused Already used/,
    );
    expect(await agent.status(id)).toBe("succeeded");
  });

  test("reports its failure", async () => {
    const agent = await desk.agent();
    const run = python(agent, `attempt(${tool}, 13)`);
    const id = await agent.held();
    await desk.decide(id, "approve");
    expect(await run.printed()).toBe("ValueError Card declined\n");
    expect(await agent.status(id)).toBe("failed");
  });

  test("withdraws its hold on Ctrl-C, which cancels a task", async () => {
    const agent = await desk.agent();
    const run = python(agent, `attempt(${tool}, 5)`);
    const id = await agent.held();
    await agent.read(id);
    run.child.kill("SIGINT");
    expect((await run.ended).stdout).toBe("");
    expect(await agent.status(id)).toBe("cancelled");
  });
});

test.each(["TimeoutError", "ConnectionResetError", "asyncio.CancelledError"])(
  "a function that is cut off by %s is not reported as failed",
  async (error) => {
    const stub = await stubDesk(() => APPROVED);
    const script = `
def cut(amount): raise ${error}()
async def cut_later(amount): cut(amount)
for run in (lambda: guard(cut)(5), lambda: asyncio.run(guard(cut_later)(5))):
    try: run()
    except ${error}: print("raised")`;
    expect(await python(stub, script).printed()).toBe("raised\nraised\n");
    expect(stub.requests.filter(({ url }) => /outcome/.test(url))).toEqual([]);
  },
);

test("a call that waits in a pause runs when it ends, and reports how it went", async () => {
  const agent = await desk.agent();
  await desk.lead.post("/v1/pause", { connector: "notes" });
  const script = `desk.guard("notes", "list", risk="read")(lambda: print("ran"))()`;
  const run = python(agent, script);
  const id = await agent.held();
  await desk.lead.post("/v1/resume");
  expect(await run.printed()).toBe("ran\n");
  expect(await agent.status(id)).toBe("succeeded");
});

test("a call under a grant runs unasked, and reports how it went", async () => {
  const granted = [
    200,
    { status: "allowed", grant: "g1", decided_by: "lead", execution_id: "p1" },
  ];
  const stub = await stubDesk(({ url }) =>
    url.includes("outcome") ? [200, {}] : granted,
  );
  const script = `desk.guard("mail", on_approved=lambda answer: print(answer.message))(lambda to: print(to))("ana")`;
  expect(await python(stub, script).printed()).toBe(
    "Approved by lead, with grant g1.\nana\n",
  );
  expect(stub.requests[1]).toMatchObject({
    url: "/v1/calls/p1/outcome",
    body: { ok: true },
  });
});

test("a wait outlives an outage, under one key", async () => {
  const replies = [PENDING, [503, {}], APPROVED, [200, {}]];
  const stub = await stubDesk(() => replies.shift());
  expect(await python(stub, "attempt(plain, 5)").printed()).toBe(
    "refunded 5\n",
  );
  expect(stub.requests[0].body.approval_context).toBe("They paid 5 twice");
  const keys = stub.requests
    .slice(0, 3)
    .map(({ headers }) => headers["idempotency-key"]);
  expect(keys).toEqual(Array(3).fill(expect.stringContaining(keys[0])));
});

test.each([
  [200, "<html>"],
  [200, { status: "denied" }],
  [403, { status: "approved" }],
  [302, {}],
  [500, { status: "allowed" }],
])("HTTP %i with %j is no yes", async (code, body) => {
  const stub = await stubDesk(() => [code, body]);
  expect(await python(stub, "attempt(plain, 5)").printed()).toMatch(
    /^DeskError /,
  );
});

test("what a card cannot show is refused before it is sent", async () => {
  const stub = await stubDesk(() => APPROVED);
  const script = `for value in ({1, 2}, float("nan"), {1: 2}): attempt(plain, value)`;
  expect(
    (await python(stub, script).printed()).match(/^DeskError args\.amount /gm),
  ).toHaveLength(3);
  expect(stub.requests).toEqual([]);
});

test("an answer that is still pending is false, and its hold can be cancelled", async () => {
  const agent = await desk.agent();
  const script = `
answer = desk.ask("stripe", "refund", {"amount": 5}, wait=0)
desk.cancel(answer.execution_id)
print(bool(answer), answer.status, answer.execution_id)`;
  const [truth, status, id] = (await python(agent, script).printed()).split(
    /\s/,
  );
  expect([truth, status, await agent.status(id)]).toEqual([
    "False",
    "pending_approval",
    "cancelled",
  ]);
});

test("a question that timed out is answered later", async () => {
  const script = `
asked = asyncio.run(desk.question_async("Which logo?", options=["round", "square"], for_="lead", wait=0))
print("asked")
print(asked.status, desk.answer_to(asked, wait="1m").answer)`;
  const run = python(await desk.agent(), script);
  await expect
    .poll(() => run.output.stdout + run.output.stderr)
    .toBe("asked\n");
  await act(await desk.item("Which logo?"), {
    action: "resolve",
    choice: "square",
  });
  expect(await run.printed()).toBe("asked\ntimed_out square\n");
});

test("a key gives its answer again only for the same words", async () => {
  const script = `
def confirm(name, wait):
    return desk.question(f"Drop {name}?", options=["yes"], key="confirm", wait=wait)
print(confirm("STAGING", 60).answer, confirm("STAGING", 0).answer)
live = confirm("PRODUCTION", 0)
confirm("TEST", 0)
print(live.status, desk.answer_to(live).status)`;
  const run = python(await desk.agent(), script);
  await act(await desk.item("Drop STAGING?"), {
    action: "resolve",
    choice: "yes",
  });
  expect(await run.printed()).toBe("yes yes\ntimed_out withdrawn\n");
});

test("findings are reported, added and read back", async () => {
  const script = `
desk.report("audit", [{"title": "Old key", "severity": "P2"}])
desk.add("audit", {"title": "Open port"})
print(sorted(finding["title"] for finding in desk.findings("audit")))`;
  expect(await python(await desk.agent(), script).printed()).toBe(
    "['Old key', 'Open port']\n",
  );
});

test("an edit is not hidden behind an MCP result's structure", async () => {
  const agent = await desk.agent();
  const run = python(
    agent,
    `attempt(guard(lambda amount: {"content": [], "structuredContent": {"sent": amount}}), 840)`,
  );
  await act(await agent.held(), { action: "approve", args: { amount: 90 } });
  const printed = await run.printed();
  expect(printed).toMatch(
    /The call ran.*"sent": 90.*from 840 to 90.*'isError': True/,
  );
  expect(printed).not.toContain("structuredContent");
});
