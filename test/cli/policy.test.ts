import { afterEach, expect, it } from "vitest";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { readTextFile } from "../../src/input/text-file.ts";
import { EVERYDAY, RISKY } from "../policy/coding-day.ts";
import { makeService, startService } from "../support/service.mjs";

const POLICY = `policy: { default_mode: risk }
policies:
  - { match: crm.wipe, action: block }
  - match: mail.send
    action: always_run
    conditions: [{ arg: to, match: "*@example.com" }]
agents: { sales: { connectors: [crm] } }
`;
const mail = (to, agent) =>
  JSON.stringify({ connector: "mail", action: "send", args: { to }, agent });
const rowsOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

let service;
afterEach(() => service.close());

async function withPolicy(text) {
  service = await makeService();
  service.write("p.yaml", text);
  return (args, input) => service.desk(["policy", ...args], { input });
}

it("check shows each rule tried, and exits 0 on an ask", async () => {
  const desk = await withPolicy(POLICY);
  const call = mail("x@other.test, a@example.com");
  expect(await desk(["check", "p.yaml", "--call", call])).toMatchObject({
    code: 0,
    stdout: `mail.send
  line 3  block  crm.wipe: is for other tools
  line 4  allow  mail.send: does not fit
                   unsure: to is *@example.com
ask  p.yaml:1: default_mode: risk (writes need approval)

`,
  });
});

it("check answers every line of its input, and names a bad one", async () => {
  const desk = await withPolicy(POLICY);
  const input = `\ufeff${mail("a@example.com")}\r\n\r\n{"connector":"a"}\r\n${mail("a@example.com", "sales")}`;
  const { code, stdout, stderr } = await desk(
    ["check", "p.yaml", "--json"],
    input,
  );
  expect(rowsOf(stdout).map(({ verdict }) => verdict)).toEqual([
    "allow",
    undefined,
    "block",
  ]);
  expect([code, stderr]).toEqual([
    2,
    "Line 3 of the input: action is required.\n",
  ]);
});

it("check does not split a call at a Unicode line separator", async () => {
  const desk = await withPolicy(POLICY);
  const input = mail("a\u2028b");
  const { stdout } = await desk(["check", "p.yaml", "--json"], input);
  expect(rowsOf(stdout)).toMatchObject([{ verdict: "ask" }]);
});

it("lint exits 0 when clean, 1 on a warning and 2 on a file that does not load", async () => {
  const desk = await withPolicy(POLICY);
  expect((await desk(["lint", "p.yaml"])).code).toBe(0);
  service.write("p.yaml", POLICY.replace("crm.wipe", "wipe"));
  expect(await desk(["lint", "p.yaml"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^p.yaml:3: "wipe" can never fit/),
  });
  service.write("p.yaml", POLICY.replace("block", "deny"));
  expect(await desk(["lint", "p.yaml"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^p.yaml:3: action is "deny"/),
  });
});

it("checks names only where there is a team file", async () => {
  const desk = await withPolicy(
    POLICY.replace("block", "require_approval, approvers: [cfo]"),
  );
  expect((await desk(["lint", "p.yaml"])).code).toBe(0);
  service.writeTeam("people: { lead: {} }\nmanagers: [lead]\n");
  expect((await desk(["lint", "p.yaml"])).stderr).toContain('"cfo"');
});

it("test names each failure, and fails with no tests", async () => {
  const desk = await withPolicy(POLICY);
  expect((await desk(["test", "p.yaml"])).code).toBe(2);
  const test = (to) => `- { call: ${mail(to)}, expect: allow }\n`;
  service.write("p.test.yaml", test("a@example.com") + test("x@other.test"));
  expect(await desk(["test", "p.yaml"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^p.test.yaml:2: .*expected allow, got ask\n.*\n.*1 passed, 1 failed/,
    ),
  });
});

it("check gives the verdicts and rules that the server gives", async () => {
  const policy = readTextFile(shippedPolicy("claude-code.yaml"));
  service = await startService({ policy });
  const agent = await service.agent();
  const calls = [...EVERYDAY, ...RISKY];
  const verdicts = { 200: "allow", 202: "ask", 403: "block" };
  const served = [];
  for (const call of calls) {
    const { status, body } = await agent.post("/v1/calls", call);
    served.push({ verdict: verdicts[status], rule: body.rule });
  }
  const input = calls.map((call) => JSON.stringify(call)).join("\n");
  const { stdout } = await service.desk(
    ["policy", "check", "policy.yaml", "--json"],
    { input },
  );
  expect(rowsOf(stdout)).toMatchObject(served);
});
