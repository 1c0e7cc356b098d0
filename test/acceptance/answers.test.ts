import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DeskClient } from "../../adapters/agent/index.ts";
import { scratch } from "../adapters/agent/bin.ts";
import {
  hook,
  SESSION_START,
  toolEvent,
} from "../adapters/agent/claude-code/events.ts";
import {
  connectV1,
  FILESYSTEM,
  throughProxy,
} from "../adapters/agent/mcp/clients.ts";
import { realDesk } from "../adapters/agent/real-desk.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies:
  - { match: "*", action: require_approval, editable: [amount, command, cwd, content] }
`);
const act = (id, body) => desk.lead.post(`/v1/items/${id}/actions`, body);
const asLead = (...args) =>
  desk.service.desk(args, { env: { DESK_TOKEN: desk.lead.token } });

test("guard runs what was set in the terminal, and its result tells the model", async () => {
  const agent = await desk.agent();
  const refund = new DeskClient(agent).guard(
    { connector: "stripe", action: "refund", accepts_edits: true },
    (args) => `Refunded ${args.amount} with ${args.api_key}`,
  );
  const result = refund({ amount: 84000, api_key: "real-key" });
  const id = await agent.held();
  expect((await asLead("show", id)).stdout).toContain("Can be edited: amount");
  expect(
    (await asLead("approve", id, "--set", "amount=9000")).stdout,
  ).toContain("Edited: amount from 84000 to 9000");
  expect(await result).toMatch(
    /^Refunded 9000 with real-key\n.*amount from 84000 to 9000/s,
  );
  const audit = (await asLead("audit", "--json")).stdout;
  expect(audit).toMatch(/"event":"held".*"amount":84000/);
  expect(audit).toMatch(/"event":"used".*"amount":9000/);
});

test("the hook hands back the edited input, and denies an edit that it cannot make", async () => {
  const agent = await desk.agent();
  async function edited(command, args) {
    const run = hook(toolEvent("Bash", { command, timeout: 5 }), agent.env);
    await act(await agent.held(), { action: "approve", args });
    return (await run).output;
  }
  expect(await edited("git push -f", { command: "git push" })).toMatchObject({
    permissionDecision: "allow",
    updatedInput: { command: "git push", timeout: 5 },
    additionalContext: expect.stringContaining('"git push -f" to "git push"'),
  });
  expect((await edited("make", { cwd: "/srv" })).permissionDecision).toBe(
    "deny",
  );
});

test("a new session is told the call to repeat as it was sent, and what was chosen", async () => {
  const agent = await desk.agent();
  const client = new DeskClient(agent);
  const call = {
    connector: "shop",
    action: "credit",
    args: { amount: 84000 },
    accepts_edits: true,
  };
  const { execution_id } = await client.ask(call, { wait: 0 });
  await act(execution_id, { action: "approve", args: { amount: 9000 } });
  const { id } = await client.question("Which size?", {
    options: ["big", "small"],
    wait: 0,
  });
  await act(id, { action: "resolve", choice: "big" });
  const { additionalContext } = (await hook(SESSION_START, agent.env)).output;
  expect(additionalContext).toContain('{"amount":84000}');
  expect(additionalContext).toContain('who chose "big"');
});

test("the MCP proxy sends the server the edited call, and tells the model", async () => {
  const agent = await desk.agent();
  const folder = scratch();
  const { call } = await connectV1(
    throughProxy([FILESYSTEM, folder], ["--accept-edits"]),
    agent.env,
  );
  const path = join(folder, "note.txt");
  const writing = call("write_file", { path, content: "draft" });
  await act(await agent.held(), {
    action: "approve",
    args: { content: "final" },
  });
  expect((await writing).content.at(-1).text).toContain(
    'content from "draft" to "final"',
  );
  expect(readFileSync(path, "utf8")).toBe("final");
});

test("desk ask prints the answer, and the same words are then a new question", async () => {
  const { env } = await desk.agent();
  const ask = (...more) => desk.service.desk(["ask", ...more], { env });
  const logo = ["Which logo?", "--option", "round", "--option", "square"];
  const first = ask(...logo);
  const id = await desk.item("Which logo?");
  expect((await act(id, { action: "resolve", choice: "oval" })).status).toBe(
    400,
  );
  await asLead("resolve", id, "--choice", "Square");
  expect(await first).toMatchObject({ code: 0, stdout: "square\n" });

  const late = await ask(...logo, "--wait", "0.2");
  expect(late).toMatchObject({ code: 75, stdout: "" });
  const next = await desk.item("Which logo?");
  expect(next).not.toBe(id);
  expect(late.stderr).toContain(`stays on the desk as ${next}`);
  await act(next, { action: "resolve", reason: "Neither" });
  expect(await ask("--id", next)).toMatchObject({
    code: 0,
    stdout: "Neither\n",
  });
});

test("a question that timed out is joined, not posted twice, and a drop is no answer", async () => {
  const client = new DeskClient(await desk.agent());
  const ask = (wait) =>
    client.question("Which font?", { options: ["serif", "sans"], wait });
  const { id, status } = await ask(0);
  expect(status).toBe("timed_out");
  expect((await ask(0)).id).toBe(id);
  const waiting = client.answerTo({ id });
  await act(id, { action: "drop" });
  const result = await waiting;
  expect([result.status, result.answer]).toEqual(["dropped", undefined]);
});

test("a source waits for the choice with ?wait=", async () => {
  const api = desk.service.api((await desk.agent()).token);
  const path = "/v1/sources/brand/findings";
  await api.put(path, {
    findings: [
      { title: "Which tone?", options: ["warm", "dry"] },
      { title: "Other" },
    ],
  });
  const waiting = api.get(`${path}?wait=60`);
  await act(await desk.item("Which tone?"), {
    action: "resolve",
    choice: "dry",
  });
  expect((await waiting).body.findings).toContainEqual(
    expect.objectContaining({
      status: "resolved",
      choice: "dry",
      decided_by: "lead",
    }),
  );
});

test("desk ask with a key gives its answer again only for the same words", async () => {
  const { env } = await desk.agent();
  const confirm = (name, wait) =>
    desk.service.desk(
      [
        "ask",
        `Drop the ${name} database?`,
        "--key",
        "confirm",
        "--option",
        "yes",
        "--wait",
        wait,
      ],
      { env },
    );
  const staging = confirm("STAGING", "60");
  const id = await desk.item("STAGING");
  await asLead("resolve", id, "--choice", "yes");
  expect((await staging).stdout).toBe("yes\n");
  expect((await confirm("STAGING", "0")).stdout).toBe("yes\n");
  expect(await confirm("PRODUCTION", "0")).toMatchObject({
    code: 75,
    stdout: "",
  });
  expect((await asLead("reopen", id)).stderr).toContain("has already taken");
});

test("a wait for the old words ends unanswered when its key is asked in others", async () => {
  const client = new DeskClient(await desk.agent());
  const asked = { key: "refund", options: ["yes"] };
  const small = client.question("Refund $5?", asked);
  await desk.item("Refund $5?");
  const large = client.question("Refund $5000?", asked);
  await act(await desk.item("Refund $5000?"), {
    action: "resolve",
    choice: "yes",
  });
  expect(await small).toMatchObject({ status: "withdrawn", answer: undefined });
  expect((await large).answer).toBe("yes");
});

test("the terminal cannot answer a question that was reworded since it was shown", async () => {
  const client = new DeskClient(await desk.agent());
  const run = (title) =>
    client.report("purges", [{ title, key: "purge", options: ["yes"] }]);
  await run("Purge 5 rows?");
  const id = await desk.item("Purge 5 rows?");
  await run("Purge 5000 rows?");
  const refused = await asLead("resolve", id, "--choice", "yes");
  expect(refused.stderr).toContain('it now reads "Purge 5000 rows?"');
  expect(await client.findings("purges")).toMatchObject([{ status: "open" }]);
  await asLead("show", id);
  await asLead("resolve", id, "--choice", "yes");
  expect(await client.findings("purges")).toMatchObject([{ choice: "yes" }]);
});

test("only its source can withdraw a question", async () => {
  const api = desk.service.api((await desk.agent()).token);
  const path = "/v1/sources/names/findings";
  const { id } = (await api.post(path, { title: "Which name?", at_once: true }))
    .body;
  expect((await desk.lead.post(`${path}/${id}/withdraw`, {})).status).toBe(403);
  expect((await api.post(`${path}/${id}/withdraw`, {})).body.withdrawn).toBe(
    true,
  );
  expect((await act(id, { action: "resolve", reason: "Acme" })).status).toBe(
    409,
  );
});
