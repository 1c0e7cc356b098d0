// A desk that says what a test tells it to, for the faults that the real one will not show.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ALLOWED = [200, { status: "allowed" }];
export const PENDING = [
  202,
  {
    status: "pending_approval",
    execution_id: "h1",
    approval_url: "http://desk.test/h1",
  },
];
export const APPROVED = [
  200,
  { status: "approved", execution_id: "h1", decided_by: "lead" },
];

/** `script` gives `[code, body]`, or nothing to leave the response to itself. `access` answers the proxy's question about a bar. */
export async function stubDesk(script, access = [200, { barred: false }]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const { url, method, headers } = request;
    const seen = { url, method, headers, raw, body: raw && JSON.parse(raw) };
    const reply = url.startsWith("/v1/access")
      ? access
      : await script(seen, response, requests.push(seen));
    if (!reply) return;
    const [code, body] = reply;
    response.writeHead(code, { "content-type": "application/json" });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    close,
    env: { DESK_URL: url, DESK_TOKEN: "test-token" },
  };
}
