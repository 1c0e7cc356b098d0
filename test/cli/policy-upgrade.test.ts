import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withAlways } from "../../src/policy/file/always.ts";
import { makeService } from "../support/service.mjs";

const read = (path) => readFileSync(path, "utf8");
const OLD = read("test/fixtures/released-policies/claude-code.yaml");
const OLD_TESTS = read("test/fixtures/released-policies/claude-code.test.yaml");
const LATEST = read("policies/claude-code.yaml");

async function deskWith(policy, tests = OLD_TESTS) {
  const service = await makeService({ policy });
  onTestFinished(() => service.close());
  service.write("policy.test.yaml", tests);
  return { service, textOf: (name) => read(join(service.dir, name)) };
}

test("doctor tells of an old starter saved on Windows, and the running service takes its upgrade", async () => {
  const { service, textOf } = await deskWith(
    `\ufeff${OLD.replaceAll("\n", "\r\n")}`,
  );
  await service.start();
  const agent = await service.agent("claude-code");
  const issue = { connector: "github", action: "get_issue" };
  const status = async () => (await agent.post("/v1/calls", issue)).status;
  expect(await status()).toBe(202);
  expect((await service.desk(["doctor"])).stdout).toContain(
    "desk policy upgrade",
  );

  const tried = await service.desk(["policy", "upgrade", "--dry-run"]);
  expect(tried.stdout).toContain("+    agent_kinds: [coding]");
  expect(textOf("policy.test.yaml")).toBe(OLD_TESTS);

  const done = await service.desk(["policy", "upgrade"]);
  expect(done.stdout).toContain("+    agent_kinds: [coding]");
  expect(textOf("policy.yaml")).toBe(LATEST);
  expect(textOf("policy.test.yaml")).toBe(
    read("policies/claude-code.test.yaml"),
  );
  await expect.poll(status).toBe(200);
  expect((await service.desk(["doctor"])).stdout).not.toContain(
    "desk policy upgrade",
  );
  expect(await service.desk(["policy", "upgrade"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("policy.yaml is up to date"),
  });
});

test("a policy that someone edited is never overwritten", async () => {
  const edited = `${OLD}# Ours\n`;
  const { service, textOf } = await deskWith(edited);
  expect(await service.desk(["policy", "upgrade"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nothing was changed"),
  });
  expect([textOf("policy.yaml"), textOf("policy.test.yaml")]).toEqual([
    edited,
    OLD_TESTS,
  ]);
});

test("edited tests stay when their policy is upgraded", async () => {
  const edited = `${OLD_TESTS}# Ours\n`;
  const { service, textOf } = await deskWith(OLD, edited);
  const { stdout } = await service.desk(["policy", "upgrade", "policy.yaml"]);
  expect(stdout).toContain("policy.test.yaml has been edited");
  expect([textOf("policy.yaml"), textOf("policy.test.yaml")]).toEqual([
    LATEST,
    edited,
  ]);
});

test("an upgrade keeps the rules that Always added", async () => {
  const added = withAlways(OLD, "- tool: a.b\n  agent: c", "policy.yaml");
  const { service, textOf } = await deskWith(added);
  await service.desk(["policy", "upgrade"]);
  expect(textOf("policy.yaml")).toBe(LATEST + added.slice(OLD.length));
});
