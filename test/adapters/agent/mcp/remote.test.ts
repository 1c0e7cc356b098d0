import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, launchDesk, scratch } from "../bin.ts";
import { until } from "../real-desk.ts";
import { servedDesk } from "../served-desk.ts";
import { connectV2 } from "./clients.ts";
import { remoteServer } from "./remote-server.ts";

const desk = servedDesk(`policy: { default_mode: risk }
policies:
  - { match: billing.refund, action: require_approval, editable: [amount] }
`);
const HEADER = ["--header", "Authorization: Bearer $SECRET"];

async function through(
  remote,
  { mode = "auto", flags = HEADER, env = {} } = {},
) {
  const agent = await desk.agent();
  const command = [BIN, "mcp", "--connector", "billing", "--accept-edits"];
  const connected = await connectV2(
    [...command, "--url", remote.url, ...flags],
    { ...agent.env, HOME: scratch(), SECRET: remote.secret, ...env },
    { versionNegotiation: { mode } },
  );
  return { agent, ...connected };
}

describe.each([
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
])("on %s", (_version, mode) => {
  test("a read passes, and a write runs only as it was approved", async () => {
    const remote = await remoteServer();
    const { agent, call } = await through(remote, { mode });
    expect((await call("balance", {})).content[0].text).toBe("3");

    const denied = call("refund", { amount: 1 });
    await desk.decide(await agent.held(), "deny", "Wrong customer");
    expect((await denied).content[0].text).toContain("Wrong customer");

    const edited = call("refund", { amount: 840 });
    const id = await agent.held();
    expect(remote.ran).toEqual([]);
    await desk.lead.post(`/v1/items/${id}/actions`, {
      action: "approve",
      args: { amount: 90 },
    });
    expect((await edited).content[1].text).toContain("from 840 to 90");
    expect(remote.ran).toEqual([90]);
    await expect.poll(() => agent.status(id)).toBe("succeeded");
    expect(remote.seen.join()).not.toContain(agent.token);
  });
});

test.each([404, 400])(
  "a client that negotiates falls back with an old server, and outlives a session that gets %i",
  async (status) => {
    const remote = await remoteServer({ hasModern: false });
    remote.forgottenStatus = status;
    const { client, call } = await through(remote);
    await call("balance", {});
    remote.sessions.clear();
    const results = await Promise.all([1, 2].map(() => call("balance", {})));
    expect(results.map(({ content }) => content[0].text)).toEqual(["3", "3"]);
    await client.close();
    await expect.poll(() => remote.sessions.size).toBe(0);
  },
);

test("a released call that is cancelled while its session is renewed does not run", async () => {
  const remote = await remoteServer({ hasModern: false });
  const { agent, call } = await through(remote);
  const stop = new AbortController();
  const cancelled = call(
    "refund",
    { amount: 5 },
    { signal: stop.signal },
  ).catch(String);
  const id = await agent.held();
  remote.sessions.clear();
  remote.beforeSession = async () => {
    const requests = remote.seen.length;
    stop.abort();
    await expect.poll(() => remote.seen.length).toBeGreaterThan(requests);
  };
  await desk.decide(id, "approve");
  await cancelled;
  await expect.poll(() => remote.sessions.size).toBe(1);
  remote.beforeSession = async () => {};
  expect((await call("balance", {})).content[0].text).toBe("3");
  expect(remote.ran).toEqual([]);
});

test("a call whose answer is lost is no failure, and does not run again", async () => {
  const remote = await remoteServer();
  const { agent, call } = await through(remote, { mode: "legacy" });
  remote.losesAnswers = true;
  const lost = call("refund", { amount: 5 }).catch((error) => error);
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect(await lost).toMatchObject({
    code: -31098,
    message: expect.stringContaining("may have acted"),
  });
  expect((await call("refund", { amount: 5 })).content[0].text).toContain(
    "Already used",
  );
  expect([remote.ran, await agent.status(id)]).toEqual([[5], "used"]);
});

test("a call that gets 400 in a session that lives is not sent again", async () => {
  const remote = await remoteServer();
  const { agent, call } = await through(remote, { mode: "legacy" });
  remote.onCall = async (run) => {
    await (await run()).text();
    return new Response("Invalid session of the card reader", { status: 400 });
  };
  const refused = call("refund", { amount: 5 }).catch(String);
  await desk.decide(await agent.held(), "approve");
  expect(await refused).toContain("answered HTTP 400");
  expect([remote.ran, remote.sessions.size]).toEqual([[5], 1]);
});

test("a call that lacks a scope is known not to have run, and can be asked for again", async () => {
  const remote = await remoteServer();
  const { agent, call } = await through(remote);
  const challenge = 'Bearer error="insufficient_scope", scope="refunds:write"';
  const headers = { "www-authenticate": challenge };
  remote.onCall = () => new Response(null, { status: 403, headers });
  const refused = call("refund", { amount: 5 }).catch(String);
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect(await refused).toContain(
    'nothing was run: it wants the scope "refunds:write"',
  );
  await expect.poll(() => agent.status(id)).toBe("failed");

  remote.onCall = (run) => run();
  const repeated = call("refund", { amount: 5 });
  await desk.decide(await agent.held(), "approve");
  expect((await repeated).content[0].text).toBe("refunded 5");
  expect(remote.ran).toEqual([5]);
});

test("a refused header is named as the cause, and never quoted", async () => {
  const options = { mode: "legacy", env: { SECRET: "stale-key" } };
  const fault = await through(await remoteServer(), options).catch(String);
  expect(fault).toContain("refused the gate (HTTP 401)");
  expect(fault).not.toContain("stale-key");
});

test("a sign-in is stored for its owner alone, and refreshed once for calls side by side", async () => {
  const remote = await remoteServer();
  const env = { HOME: scratch() };
  const options = { mode: "legacy", flags: [], env };
  await expect(through(remote, options)).rejects.toThrow("--login");

  const login = launchDesk(["mcp", "--url", remote.url, "--login"], { env });
  await fetch(await until(() => /^http\S+/m.exec(login.output.stdout)?.[0]));
  expect(await login.ended).toMatchObject({ code: 0, stderr: "" });
  const folder = join(env.HOME, ".config/decision-desk/mcp");
  expect(statSync(join(folder, readdirSync(folder)[0])).mode & 0o777).toBe(
    0o600,
  );

  const { call } = await through(remote, options);
  await call("balance", {});
  remote.secret = "expired";
  const results = await Promise.all([1, 2, 3].map(() => call("balance", {})));
  expect(results.map(({ content }) => content[0].text)).toEqual([
    "3",
    "3",
    "3",
  ]);
});

const NOWHERE = ["--url", "http://127.0.0.1:1/mcp"];

test.each([
  [[], "Name one server"],
  [[...NOWHERE, "--", "node"], "Name one server"],
  [["--url", "127.0.0.1/mcp"], "--url needs an address"],
  [[...NOWHERE, ...HEADER], "SECRET, which is not set"],
  [[...NOWHERE, "--header", "Bearer abc"], "a name and a value"],
  [[...NOWHERE, "--listen", "70000"], "--listen needs a port"],
])("%j is refused with its cause", async (flags, cause) => {
  const { code, stderr } = await launchDesk([
    "mcp",
    "--connector",
    "billing",
    ...flags,
  ]).ended;
  expect(stderr).toContain(cause);
  expect(code).not.toBe(0);
});
