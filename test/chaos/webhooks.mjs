import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { chanceOf } from "./chance.mjs";
import { readBy } from "./gaps.mjs";

/** Of each: a 500, and a hang-up. */
const FAILURE_RATE = 0.02;

/** By the Standard Webhooks specification, and not with the product's library. */
export function isSigned(key, headers, body) {
  const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  const signature = createHmac("sha256", key).update(signed).digest("base64");
  return headers["webhook-signature"] === `v1,${signature}`;
}

/** The agent's receiver. Only a delivery that it answered with a 200 counts as heard. */
export async function startReceiver(run) {
  const chance = chanceOf(run.options.seed, -3);
  const key = randomBytes(24);
  const heard = new Map();
  const violations = [];

  /** The list goes on growing. */
  function newsOf(id) {
    if (!heard.has(id)) heard.set(id, []);
    return heard.get(id);
  }

  async function receive(request, response) {
    const body = await text(request);
    if (!isSigned(key, request.headers, body))
      violations.push({ kind: "webhook false", detail: `unsigned: ${body}` });
    if (run.isStormy && chance.odds(2 * FAILURE_RATE)) {
      run.count("webhooks refused");
      if (chance.odds(0.5)) request.socket.destroy();
      else response.writeHead(500).end();
      return;
    }
    const { execution_id: id, status, decided_by } = JSON.parse(body).data;
    const at = Date.now();
    const sentAt = readBy(run.freezes, at);
    const news = { status, decidedBy: decided_by, sentAt, at };
    newsOf(id).push(news);
    run.count("webhooks");
    response.end();
  }

  const server = createServer((request, response) => {
    // A worker may be killed while it sends.
    receive(request, response).catch(() => request.socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    secret: `whsec_${key.toString("base64")}`,
    violations,
    newsOf,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
