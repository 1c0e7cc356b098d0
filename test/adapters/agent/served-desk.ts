// The desk's API on loopback, from the test's own process: much sooner up than `desk start`.
import { buildServer } from "../../../adapters/http/server.ts";
import { Tail } from "../../../src/ledger/tail.ts";
import { connectDesk } from "../../support/desk.ts";
import { startRedis } from "../../support/redis.mjs";
import { apiClient } from "../../support/service.mjs";
import { realDesk } from "./real-desk.ts";

async function serve(files) {
  const server = await startRedis();
  const { desk, redis, tokenOf } = await connectDesk(server.url, files);
  desk.now = Date.now;
  const tail = new Tail(server.url, "0", desk.log);
  const app = await buildServer(desk, tail);
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  const clientOf = (kind) => async (name) =>
    apiClient(url, (await tokenOf({ kind, name })).secret);
  return {
    url,
    agent: clientOf("agent"),
    person: clientOf("person"),
    async close() {
      app.server.closeAllConnections();
      await app.close();
      redis.disconnect();
      await server.close();
    },
  };
}

/** As `realDesk`, but it cannot be restarted. */
export const servedDesk = (policy) => realDesk(policy, serve);
