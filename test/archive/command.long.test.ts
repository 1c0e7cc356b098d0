import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../support/service.mjs";
import { mail } from "./rig.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService({
    team: "people: { lead: {} }\nmanagers: [lead]\n",
    policy: "policy: { default_mode: risk }\n",
    env: { DESK_ARCHIVE: "old" },
  });
});
afterAll(() => service.close());

const archive = (...flags) => service.desk(["ledger", "archive", ...flags]);

test("the command needs to know what is old", async () => {
  expect(await archive()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("keep: 90d"),
  });
  expect((await archive("--before", "01/02/2027")).stderr).toContain(
    '--before "01/02/2027" is ambiguous',
  );
});

test.each([
  ["--before", "0s"],
  ["--lost", "000001-0.jsonl.gz"],
])("%s is refused with another folder than the service's", async (...flags) => {
  const env = { DESK_ARCHIVE: "elsewhere" };
  expect(
    await service.desk(["ledger", "archive", ...flags], { env }),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/keeps its archive in \S+old,/),
  });
  expect(existsSync(join(service.dir, "elsewhere"))).toBe(false);
});

test("beside a running service the record stays the same, and an altered file is named before any row", async () => {
  const [agent, lead] = [await service.agent(), await service.person("lead")];
  const ids = [];
  const deny = async (text) => {
    const { execution_id: id } = (await agent.post("/v1/calls", mail(text)))
      .body;
    await lead.post(`/v1/items/${id}/actions`, { action: "deny" });
    ids.push(id);
    await expect
      .poll(async () => (await service.api().get("/metrics")).body, {
        timeout: 20_000,
      })
      .toContain("desk_ledger_backlog 0");
  };
  await deny("one");
  await archive("--before", new Date().toISOString());
  await deny("two");
  const audit = (env?) => service.desk(["audit", "--json"], { env });
  const before = await audit();
  expect((await archive("--before", "0s")).stdout).toMatch(
    /^Moved \d+ events? and 1 finished hold from before .* to 1 file in .*old\./,
  );
  expect(await audit()).toEqual(before);
  expect((await agent.get(`/v1/calls/${ids[0]}`)).body.status).toBe("denied");
  expect((await service.desk(["ledger", "verify"])).code).toBe(0);

  const name = readdirSync(join(service.dir, "old")).sort().at(-1);
  const path = join(service.dir, "old", name);
  writeFileSync(path, readFileSync(path).fill(0, 40, 44));
  for (const env of [{}, { DESK_TOKEN: lead.token }]) {
    expect(await audit(env)).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(`${name} has been altered`),
    });
  }
});
