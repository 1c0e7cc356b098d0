// What a barred agent gets from a server, which the test plays.
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../../../adapters/agent/mcp/listen/listen.ts";
import { relay } from "../../../../adapters/agent/mcp/relay.ts";
import { servedDesk } from "../served-desk.ts";
import { stubDesk } from "../stub-desk.ts";

const desk = servedDesk(`
policy: { default_mode: risk }
agents: { intern: { connectors: none } }
`);
const OPTIONS = { call: { connector: "billing" }, waitMs: 0 };
const METHODS = [
  "tools/list",
  "resources/list",
  "resources/templates/list",
  "resources/read",
  "resources/subscribe",
  "subscriptions/listen",
  "prompts/list",
  "prompts/get",
  "completion/complete",
  "tasks/result",
  "vendor/anything",
];
const SESSIONLESS = {
  _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" },
};

const rpc = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });

/** It answers every request with an empty result. */
function playedServer() {
  const server = { got: [], say: undefined, open: undefined };
  server.open = (reader) => {
    let end;
    const ended = new Promise((resolve) => {
      end = () => resolve({ code: 0 });
    });
    server.say = (fields) => reader(rpc(fields));
    const send = (line) => {
      const { id, method, error } = JSON.parse(line);
      server.got.push(method ?? error);
      if (method && id !== undefined) server.say({ id, result: {} });
    };
    return { send, end, kill: end, ended, outputEnded: ended };
  };
  return server;
}

async function pause(fields = { block: true }) {
  const body = { connector: "billing", ...fields };
  expect((await desk.lead.post("/v1/pause", body)).status).toBe(200);
  onTestFinished(() => desk.lead.post("/v1/resume"));
}

describe("over HTTP", () => {
  async function gateFor({ token }) {
    const server = playedServer();
    const place = { host: "127.0.0.1", port: 0, deskUrl: desk.service.url };
    const gate = await listen(server.open, { ...OPTIONS, ...place });
    onTestFinished(() => gate.close());
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
    };
    async function post(fields) {
      const body = rpc({ id: 1, ...fields });
      const reply = await fetch(gate.url, { method: "POST", headers, body });
      const session = reply.headers.get("mcp-session-id");
      if (session) headers["mcp-session-id"] = session;
      return { status: reply.status, text: await reply.text() };
    }
    return { server, post, stream: () => fetch(gate.url, { headers }) };
  }

  test("an agent that the policy bars reaches nothing, with or without a session", async () => {
    const { server, post } = await gateFor(await desk.service.agent("intern"));
    expect((await post({ method: "initialize" })).status).toBe(403);
    for (const method of [...METHODS, "server/discover"]) {
      expect((await post({ method, params: SESSIONLESS })).status).toBe(403);
    }
    const params = { name: "balance", ...SESSIONLESS };
    expect((await post({ method: "tools/call", params })).text).toContain(
      "Blocked by policy",
    );
    expect(server.got).toEqual([]);
  });

  test("a blocking pause shuts a session that is open, until it ends", async () => {
    const { server, post, stream } = await gateFor(await desk.agent());
    await post({ method: "initialize" });
    await pause();
    for (const method of METHODS) {
      expect(await post({ method })).toMatchObject({
        status: 403,
        text: expect.stringContaining("paused by lead"),
      });
    }
    expect((await stream()).status).toBe(403);
    expect((await post({ method: "ping" })).status).toBe(200);
    await desk.lead.post("/v1/resume");
    expect((await post({ method: "prompts/list" })).text).toContain("result");
    expect(server.got).toEqual(["initialize", "ping", "prompts/list"]);
  });
});

describe("over any transport", () => {
  function relayFor({ url, token }) {
    const server = playedServer();
    const heard = [];
    const { fromClient } = relay(
      server.open,
      { ...OPTIONS, connection: { url, token } },
      (line) => heard.push(JSON.parse(line)),
    );
    const tell = (fields) => fromClient(rpc(fields));
    async function request(method) {
      const id = `${method} ${heard.length}`;
      tell({ id, method });
      const response = () => heard.find((one) => one.id === id);
      await expect.poll(response, { interval: 5 }).toBeDefined();
      return response();
    }
    return { server, heard, tell, request };
  }

  test("a barred agent gets the handshake, and nothing else", async () => {
    const { server, tell, request } = relayFor(await desk.agent());
    await pause();
    tell({ method: "notifications/roots/list_changed" });
    expect(await request("initialize")).toHaveProperty("result");
    for (const method of METHODS) {
      expect((await request(method)).error.message).toContain("paused by lead");
    }
    expect(server.got).toEqual(["initialize"]);
  });

  test("the server's notices and requests stop with the bar, and come again after it", async () => {
    const { server, heard, request } = relayFor(await desk.agent());
    const method = "notifications/resources/updated";
    await pause();
    server.say({ method, params: { uri: "during" } });
    server.say({ id: "s1", method: "sampling/createMessage" });
    await expect.poll(() => server.got).toMatchObject([{ code: -32000 }]);
    await desk.lead.post("/v1/resume");
    server.say({ method, params: { uri: "after" } });
    await request("ping");
    expect(heard).toMatchObject([{ params: { uri: "after" } }, { result: {} }]);
  });

  test.each([{}, { block: true, connector: "crm" }])(
    "the pause %j leaves resources open",
    async (fields) => {
      const { request } = relayFor(await desk.agent());
      await pause(fields);
      expect(await request("resources/read")).toHaveProperty("result");
    },
  );

  test("while the desk cannot answer, tools can be listed but nothing can be read", async () => {
    const { url } = await stubDesk(() => [503, {}], [503, {}]);
    const { request } = relayFor({ url, token: "any" });
    expect(await request("tools/list")).toHaveProperty("result");
    expect(await request("resources/read")).toHaveProperty("error");
  });
});
