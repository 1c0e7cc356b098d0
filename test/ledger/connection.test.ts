import { once } from "node:events";
import { createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import {
  connect,
  connectWithOfflineQueue,
  orUnavailable,
} from "../../src/ledger/redis/connection.ts";
import { operatedRedis } from "../support/refusing-redis.ts";

const DIALS = {
  requests: (address) => connect(address).catch(() => {}),
  "blocking reads"(address) {
    const redis = connectWithOfflineQueue(address);
    onTestFinished(() => redis.disconnect());
  },
};

test.each(
  Object.keys(DIALS).flatMap((use) =>
    ["rediss", "REDISS", "Rediss"].map((scheme) => [scheme, use]),
  ),
)("%s:// for %s begins with TLS, and names the server", async (scheme, use) => {
  const names = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error("No certificate"));
    },
  }).listen(0, "localhost");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  await DIALS[use](`${scheme}://:made-up@localhost:${server.address().port}`);
  await expect.poll(() => names[0]).toBe("localhost");
});

test("any other refusal by Redis is quoted, without the command's arguments", async () => {
  const { admin } = await operatedRedis();
  await expect(orUnavailable(admin.call("NOSUCH", "secret"))).rejects.toThrow(
    "Redis refused a command (ERR unknown command 'NOSUCH').",
  );
});
