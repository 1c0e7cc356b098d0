// A Streamable HTTP server made with the official SDK, on loopback, with an OAuth server beside it.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import {
  createMcpHandler,
  isLegacyRequest,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { z } from "zod";

const said = (words) => ({ content: [{ type: "text", text: words }] });

function billing(ran) {
  const server = new McpServer({ name: "billing", version: "1.0.0" });
  server.registerTool("balance", { annotations: { readOnlyHint: true } }, () =>
    said("3"),
  );
  const inputSchema = z.object({
    amount: z.number().int().meta({ "x-mcp-header": "Amount" }),
  });
  server.registerTool("refund", { inputSchema }, ({ amount }) => {
    ran.push(amount);
    return said(`refunded ${amount}`);
  });
  return server;
}

/** Each refresh token works once. */
function authority(remote) {
  let challenge;
  let refreshToken;
  return (path, query, body) => {
    const { origin } = new URL(remote.url);
    if (path.startsWith("/.well-known/oauth-protected-resource")) {
      return Response.json({
        resource: remote.url,
        authorization_servers: [origin],
      });
    }
    if (path === "/.well-known/oauth-authorization-server") {
      return Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    }
    if (path === "/register")
      return Response.json({ ...JSON.parse(body), client_id: "gate" });
    if (path === "/authorize") {
      challenge = query.get("code_challenge");
      return Response.redirect(
        `${query.get("redirect_uri")}?code=c1&state=${query.get("state")}`,
      );
    }
    const form = new URLSearchParams(body);
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (proof !== challenge && form.get("refresh_token") !== refreshToken) {
      return Response.json({ error: "invalid_grant" }, { status: 400 });
    }
    remote.secret = randomUUID();
    refreshToken = randomUUID();
    return Response.json({
      access_token: remote.secret,
      refresh_token: refreshToken,
      token_type: "Bearer",
    });
  };
}

export async function remoteServer({ hasModern = true } = {}) {
  const remote = {
    url: "",
    secret: "server-secret",
    /** Runs a call, and hangs up in place of its answer. */
    losesAnswers: false,
    /** Each new session waits for what this gives. */
    beforeSession: async () => {},
    /** The status for a session that it does not know. */
    forgottenStatus: 404,
    /** Gives the response to a tool call, which runs only if this calls `run`. */
    onCall: (run) => run(),
    ran: [],
    seen: [],
    sessions: new Map(),
  };
  const modern = createMcpHandler(() => billing(remote.ran));
  const oauth = authority(remote);

  async function inSession(request) {
    const id = request.headers.get("mcp-session-id");
    if (id) {
      return (
        remote.sessions.get(id)?.handleRequest(request) ??
        new Response(null, { status: remote.forgottenStatus })
      );
    }
    await remote.beforeSession();
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void remote.sessions.set(made, transport),
      onsessionclosed: (ended) => void remote.sessions.delete(ended),
    });
    await billing(remote.ran).connect(transport);
    return transport.handleRequest(request);
  }

  async function answer({ url, method, headers }, body) {
    const target = new URL(url, remote.url);
    if (target.pathname !== "/mcp")
      return oauth(target.pathname, target.searchParams, body);
    remote.seen.push(JSON.stringify(headers));
    if (headers.authorization !== `Bearer ${remote.secret}`) {
      return new Response(`Bad token: ${headers.authorization}`, {
        status: 401,
      });
    }
    const request = new Request(target, {
      method,
      headers,
      body: body || undefined,
    });
    const isOld = !hasModern || (await isLegacyRequest(request));
    return isOld ? inSession(request) : modern.fetch(request);
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const run = () => answer(request, body);
    const reply = await (body.includes("tools/call")
      ? remote.onCall(run)
      : run());
    if (remote.losesAnswers && body.includes("tools/call")) {
      await reply.text();
      response.destroy();
      return;
    }
    response.writeHead(reply.status, [...reply.headers].flat()).flushHeaders();
    for await (const chunk of reply.body ?? []) response.write(chunk);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  remote.url = `http://127.0.0.1:${server.address().port}/mcp`;
  return remote;
}
