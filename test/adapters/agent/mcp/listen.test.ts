import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  Client,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../../../adapters/agent/mcp/listen/listen.ts";
import { remoteServer as openRemote } from "../../../../adapters/agent/mcp/remote/server.ts";
import { stdioServer } from "../../../../adapters/agent/mcp/stdio.ts";
import { launchDesk, scratch } from "../bin.ts";
import { until } from "../real-desk.ts";
import { servedDesk } from "../served-desk.ts";
import { stubDesk } from "../stub-desk.ts";
import { FILESYSTEM } from "./clients.ts";
import { remoteServer } from "./remote-server.ts";

const desk = servedDesk("policy: { default_mode: risk }");
const INFO = { name: "test", version: "1.0.0" };
const MODERN = { pin: "2026-07-28" };
const REFUND = {
  id: 7,
  method: "tools/call",
  params: { name: "refund", arguments: { amount: 5 } },
};
const HELLO = {
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: INFO },
};

const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });

async function gateBefore(open, deskUrl = desk.service.url) {
  const call = { connector: "billing" };
  const gate = await listen(open, {
    host: "127.0.0.1",
    port: 0,
    deskUrl,
    call,
    waitMs: 60_000,
  });
  onTestFinished(() => gate.close());
  return gate.url;
}

async function gatedRemote(deskUrl = undefined) {
  const remote = await remoteServer();
  const headers = bearer({ token: remote.secret });
  const url = await gateBefore(
    openRemote({ url: new URL(remote.url), headers }),
    deskUrl,
  );
  return { remote, url };
}

async function connect(url, agent, mode, capabilities = {}) {
  const client = new Client(INFO, {
    versionNegotiation: { mode },
    capabilities,
  });
  onTestFinished(() => client.close());
  const requestInit = { headers: bearer(agent) };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit }),
  );
  const call = (name, input, more) =>
    client.callTool({ name, arguments: input }, more);
  return { client, call };
}

function post(url, message, headers, signal = undefined) {
  const body =
    typeof message === "string"
      ? message
      : JSON.stringify({ jsonrpc: "2.0", ...message }, null, 2);
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
    signal,
  });
}

async function sessionAt(url, agent) {
  const hello = await post(url, HELLO, bearer(agent));
  await hello.text();
  return {
    ...bearer(agent),
    "mcp-session-id": hello.headers.get("mcp-session-id"),
  };
}

describe.each([
  ["2025-11-25", "legacy"],
  ["2026-07-28", MODERN],
])("on %s", (_version, mode) => {
  test("each agent's call is asked about in its own name, and gets its own answer", async () => {
    const { remote, url } = await gatedRemote();
    const [ana, bo] = [await desk.agent(), await desk.agent()];
    const notices = [];
    const onprogress = ({ message }) => notices.push(message);
    const first = (await connect(url, ana, mode)).call(
      "refund",
      { amount: 1 },
      { onprogress },
    );
    const second = (await connect(url, bo, mode)).call("refund", { amount: 2 });
    await desk.decide(await bo.held(), "deny", "Not this one");
    expect((await second).content[0].text).toContain("Not this one");
    const id = await ana.held();
    await desk.decide(id, "approve");
    expect((await first).content[0].text).toBe("refunded 1");
    expect(remote.ran).toEqual([1]);
    expect(notices[0]).toContain("Waiting for approval");
    await expect.poll(() => ana.status(id)).toBe("succeeded");
    expect(remote.seen.join()).not.toContain(ana.token);
  });

  test("of two clients with one token and the same ids, one cancels only its own call", async () => {
    const { remote, url } = await gatedRemote();
    const agent = await desk.agent();
    const [one, other] = [
      await connect(url, agent, mode),
      await connect(url, agent, mode),
    ];
    const stop = new AbortController();
    const dropped = one.call("refund", { amount: 1 }, { signal: stop.signal });
    const id = await agent.held();
    const kept = other.call("refund", { amount: 2 });
    stop.abort();
    await expect(dropped).rejects.toThrow();
    await expect.poll(() => agent.status(id)).toBe("cancelled");
    await desk.decide(await agent.held(), "approve");
    expect((await kept).content[0].text).toBe("refunded 2");
    expect(remote.ran).toEqual([2]);
  });
});

test("in a session, a call whose client hung up waits for its repeat", async () => {
  const { remote, url } = await gatedRemote();
  const agent = await desk.agent();
  const session = await sessionAt(url, agent);
  const stop = new AbortController();
  await post(url, REFUND, session, stop.signal);
  const id = await agent.held();
  stop.abort();
  await (await post(url, { id: 8, method: "ping" }, session)).text();
  await desk.decide(id, "approve");
  expect([await agent.status(id), remote.ran]).toEqual(["approved", []]);
  expect(await (await post(url, REFUND, session)).text()).toContain(
    "refunded 5",
  );
});

test("nothing reaches the server without a live agent token", async () => {
  const { remote, url } = await gatedRemote();
  const statusWith = async (headers) =>
    (await post(url, HELLO, headers)).status;
  const page = { ...bearer(await desk.agent()), origin: "http://localhost" };
  expect(await statusWith({})).toBe(401);
  expect(await statusWith(bearer({ token: "made-up" }))).toBe(401);
  expect(await statusWith(bearer(desk.lead))).toBe(403);
  expect(await statusWith(page)).toBe(403);
  expect(remote.seen).toEqual([]);
});

test("a session is its token's alone, and takes only clear messages", async () => {
  const { remote, url } = await gatedRemote();
  const session = await sessionAt(url, await desk.agent());
  const otherToken = { ...session, ...bearer(await desk.agent()) };
  const twofold = '{"id":2,"method":"tools/call","method":"ping"}';
  const refused = await Promise.all([
    post(url, REFUND, otherToken),
    post(url, JSON.stringify([REFUND]), session),
    post(url, twofold, session),
    post(url, "{", session),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([404, 400, 400, 400]);
  await fetch(url, { method: "DELETE", headers: session });
  expect((await post(url, REFUND, session)).status).toBe(404);
  expect([remote.sessions.size, remote.ran]).toEqual([0, []]);
});

const _meta = {
  "io.modelcontextprotocol/protocolVersion": MODERN.pin,
  "io.modelcontextprotocol/clientInfo": INFO,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const sessionless = (message) => ({
  ...message,
  params: { ...message.params, _meta },
});
const headersOf = ({ method }) => ({
  "mcp-protocol-version": MODERN.pin,
  "mcp-method": method,
});

test("on 2026-07-28 a call whose headers differ from its body is refused unasked", async () => {
  const { remote, url } = await gatedRemote();
  const agent = await desk.agent();
  const right = {
    ...bearer(agent),
    ...headersOf(REFUND),
    "mcp-name": "=?base64?cmVmdW5k?=",
    "mcp-param-amount": "5.0",
  };
  const wrongs = {
    "mcp-protocol-version": "2025-11-25",
    "mcp-method": "tools/list",
    "mcp-name": "balance",
    "mcp-param-amount": "1",
  };
  const { "mcp-name": _, ...nameless } = right;
  const changed = Object.entries(wrongs).map(([name, wrong]) => ({
    ...right,
    [name]: wrong,
  }));
  for (const headers of [nameless, ...changed]) {
    const response = await post(url, sessionless(REFUND), headers);
    expect([response.status, await response.json()]).toMatchObject([
      400,
      { id: 7, error: { code: -32020 } },
    ]);
  }
  const held = post(url, sessionless(REFUND), right);
  await desk.decide(await agent.held(), "approve");
  expect(await (await held).text()).toContain("refunded 5");
  expect(remote.ran).toEqual([5]);
});

test("a method that the server lacks is a 404 on 2026-07-28, but ends no session", async () => {
  const { url } = await gatedRemote();
  const agent = await desk.agent();
  const request = { id: 2, method: "prompts/list" };
  const modern = await post(url, sessionless(request), {
    ...bearer(agent),
    ...headersOf(request),
  });
  expect([modern.status, await modern.json()]).toMatchObject([
    404,
    { id: 2, error: { code: -32601 } },
  ]);
  const old = await post(url, request, await sessionAt(url, agent));
  expect([old.status, await old.text()]).toEqual([
    200,
    expect.stringContaining("-32601"),
  ]);
});

test.each([
  ["application/json", (json) => json],
  [
    "text/event-stream",
    (json) => `id: 12345678901234567891\ndata: ${json}\n\n`,
  ],
])("a long number in a result of %s keeps every digit", async (type, wrap) => {
  const { remote, url } = await gatedRemote();
  const session = await sessionAt(url, await desk.agent());
  const fields = String.raw`{"id":-12345678901234567891,"text":"é \" 12345678901234567891","ratio":0.5}`;
  // The gate has numbered the handshake 1.
  const json = `{"jsonrpc":"2.0","id":2,"result":{"structuredContent":${fields}}}`;
  remote.onCall = () =>
    new Response(wrap(json), { headers: { "content-type": type } });
  const request = { ...REFUND, params: { name: "balance" } };
  expect(await (await post(url, request, session)).text()).toContain(fields);
});

test("a silent call outlasts the time limit of fetch", async () => {
  const { remote, url } = await gatedRemote();
  const { call } = await connect(url, await desk.agent(), "legacy");
  const usual = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(usual));
  const impatient = new Agent({ headersTimeout: 1, bodyTimeout: 1 });
  const isToRemote = ({ origin }) => remote.url.startsWith(String(origin));
  setGlobalDispatcher({
    dispatch: (options, handler) =>
      (isToRemote(options) ? impatient : usual).dispatch(options, handler),
  });
  // The server stays silent until a later request has run into that limit.
  let cutOff;
  remote.onCall = async (run) => {
    remote.onCall = () => new Promise(() => {});
    const probe = fetch(remote.url, { method: "POST", body: "tools/call" });
    cutOff = await probe.catch((error) => error.cause.code);
    return run();
  };
  expect((await call("balance", {})).content[0].text).toBe("3");
  expect(cutOff).toBe("UND_ERR_HEADERS_TIMEOUT");
});

test("while the desk cannot answer, nothing passes", async () => {
  const broken = await stubDesk(() => [503, {}], [503, {}]);
  const { remote, url } = await gatedRemote(broken.url);
  expect((await post(url, HELLO, bearer({ token: "any" }))).status).toBe(503);
  expect(remote.seen).toEqual([]);
});

test("one approval covers a round of input, which comes as a second request", async () => {
  const server = join(import.meta.dirname, "modern-server.mjs");
  const url = await gateBefore(stdioServer([process.execPath, server]));
  const agent = await desk.agent();
  const { client, call } = await connect(url, agent, MODERN, {
    elicitation: { form: {} },
  });
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { text: "hello" },
  }));
  const path = join(scratch(), "note.txt");
  const saving = call("save", { path });
  await desk.decide(await agent.held(), "approve");
  await saving;
  expect(readFileSync(path, "utf8")).toBe("hello");
});

test("the command serves a stdio server to old and new clients, with no token of its own", async () => {
  const folder = scratch();
  const flags = ["--connector", "files", "--listen", "0"];
  const gate = launchDesk(
    ["mcp", ...flags, "--", process.execPath, FILESYSTEM, folder],
    {
      env: { DESK_URL: desk.service.url },
    },
  );
  const url = await until(() => /http\S+/.exec(gate.output.stdout)?.[0]);
  const agent = await desk.agent();
  const old = new OldClient(INFO);
  onTestFinished(() => old.close());
  await old.connect(
    new OldTransport(new URL(url), { requestInit: { headers: bearer(agent) } }),
  );
  const path = join(folder, "a.txt");
  const writing = old.callTool({
    name: "write_file",
    arguments: { path, content: "hello" },
  });
  await desk.decide(await agent.held(), "approve");
  await writing;
  const { call } = await connect(url, agent, "auto");
  expect((await call("read_text_file", { path })).content[0].text).toBe(
    "hello",
  );
  gate.child.kill();
  expect((await gate.ended).code).toBe(0);
});
