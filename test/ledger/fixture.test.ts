// Every later release must open what an earlier one stored. If one of these fails, mend the code, never the fixture.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { FORMAT } from "../../src/ledger/events.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";
import { connectDesk } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

const pathOf = (name, format = 1) =>
  fileURLToPath(
    new URL(`../fixtures/ledger-v${format}/${name}`, import.meta.url),
  );
const read = (name, format = 1) => readFileSync(pathOf(name, format), "utf8");
const commandsOf = (format = 1) =>
  read("redis.tsv", format)
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
const eventsOf = (format = 1) =>
  commandsOf(format)
    .filter(([, key]) => key === "desk:ledger")
    .map((words) => JSON.parse(words.at(-1)));

async function loadFixture(format = 1) {
  const server = await startRedis();
  const redis = new Redis(server.url);
  onTestFinished(async () => {
    redis.disconnect();
    await server.close();
  });
  for (const [command, ...words] of commandsOf(format))
    await redis.call(command, words);
  const service = await makeService({
    env: {
      REDIS_URL: server.url,
      DESK_CONFIG: pathOf("desk.yaml", format),
      DESK_DATA: "data",
      ...(format > 1 && {
        DESK_SEAL_KEY: "the key that seals the ledger's fixture",
      }),
    },
  });
  onTestFinished(() => service.close());
  return { url: server.url, redis, service };
}

/** Each `type: "noun.verb"` in the source, with the other members of its union. */
function declaredTypes() {
  const src = new URL("../../src/", import.meta.url);
  return readdirSync(src, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readFileSync(new URL(name, src), "utf8"))
    .flatMap((text) => text.match(/\btype:(\s*\|?\s*"\w+\.\w+")+/g) ?? [])
    .flatMap((union) => union.match(/\w+\.\w+/g) ?? []);
}

test("the current format has a fixture, with every type of event", () => {
  expect(new Set(eventsOf(FORMAT).map(({ type }) => type))).toEqual(
    new Set(declaredTypes()),
  );
});

test.each([2, FORMAT])(
  "the views of the fixture of format %i are what its events give",
  async (format) => {
    const { service } = await loadFixture(format);
    const { stdout } = await service.desk(["ledger", "verify", "--json"]);
    expect(JSON.parse(stdout)).toEqual({
      ok: true,
      events: eventsOf(format).length,
      differences: [],
      seal: expect.objectContaining({ sealed: eventsOf(format).length }),
    });
  },
);

test("the service opens a ledger of format 1, carries on from it, and its views still verify", async () => {
  const { service } = await loadFixture();
  const verify = async () =>
    JSON.parse((await service.desk(["ledger", "verify", "--json"])).stdout);
  expect(await verify()).toEqual({
    ok: true,
    events: eventsOf().length,
    differences: [],
    seal: expect.objectContaining({ sealed: 0, unsealed: eventsOf().length }),
  });

  await service.start();
  const [agent, lead, revoked] = ["support", "lead", "cfo"].map((name) =>
    service.api(`fixture-${name}`),
  );
  expect((await revoked.get("/v1/desk")).status).toBe(401);
  // The holds that were open have long run out, which the first tick records.
  await expect
    .poll(async () => (await service.api().get("/metrics")).body)
    .toMatch(/^desk_decisions_total\{decision="expired"\} 2$/m);
  const { items } = (await lead.get("/v1/desk")).body;
  expect(items.map(({ title }) => title)).toEqual(
    expect.arrayContaining([
      "The certificate has expired",
      "An index is unused",
    ]),
  );
  for (const { hold } of eventsOf().filter(({ opening }) => opening)) {
    expect((await lead.get(`/v1/calls/${hold}`)).status).toBe(200);
  }
  expect((await service.desk(["audit", "--json"])).stdout).toContain(
    "Wrong customer",
  );
  expect((await service.desk(["log", "--json"])).stdout).toContain("drop");
  expect(
    (await agent.post("/v1/calls", { connector: "a", action: "b" })).status,
  ).toBe(202);
  await expect
    .poll(verify, { timeout: 10_000 })
    .toMatchObject({ ok: true, seal: { unsealed: 0 } });
  expect(service.output).not.toMatch(/"level":(50|"error")/);
});

test.each([1, 2])(
  "an upgrade from format %i keeps an approval, a use, its key, a denial and a first vote",
  async (format) => {
    const { url } = await loadFixture(format);
    const { ask, click, redis, rewrite } = await connectDesk(url, {
      team: read("desk.yaml", format),
      policy: read("policy.yaml", format),
      clock: { now: eventsOf(format).findLast(({ hold }) => hold).at + 1000 },
    });
    onTestFinished(() => redis.disconnect());
    const as = { surface: "api", token: hashOfSecret("fixture-support") };
    const send = async (to, key?) =>
      (
        await ask(
          { connector: "gmail", action: "send", args: { to } },
          { as, key },
        )
      ).status;
    expect(await send("approved@example.com")).toBe("approved");
    expect(await send("approved@example.com")).toBe("already_used");
    expect(await send("used@example.com")).toBe("already_used");
    expect(await send("used@example.com", "key-2")).toBe("approved");

    const refund = {
      connector: "stripe",
      action: "refund",
      args: { amount: 740 },
    };
    await click("cfo", (await ask(refund, { as })).execution_id);
    expect((await ask(refund, { as })).status).toBe("approved");

    rewrite({ policy: "policy: { default_mode: allow_all }" });
    expect(await send("denied@example.com")).toBe("pending_approval");
  },
);

test("a ledger that a later release has written to is refused, with the fix", async () => {
  const { redis, service } = await loadFixture();
  await redis.xadd("desk:ledger", "*", "v", FORMAT + 1, "event", "{}");
  expect(await service.desk(["start"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Upgrade Decision Desk"),
  });
});
