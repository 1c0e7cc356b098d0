import type { AddressInfo } from "node:net";
import { metricsRoute } from "../../adapters/http/routes/health.ts";
import { buildServer } from "../../adapters/http/server.ts";
import type { Metrics } from "../../adapters/metrics/index.ts";
import { addressOf } from "../../src/config/address.ts";
import { noteStart } from "../../src/config/last-start.ts";
import type { Settings } from "../../src/config/settings.ts";
import { Tail } from "../../src/ledger/tail.ts";
import { listen } from "./listen.ts";
import type { OpenContext } from "./open.ts";

/** Serves the API and the web page, and returns how to stop. */
export async function startApi(
  { context, address }: OpenContext,
  settings: Settings,
  metrics?: Metrics,
) {
  const { host } = settings;
  const last = await context.ledger.last();
  const tail = new Tail(address, last?.id ?? "0", context.log);
  const app = await buildServer(context, tail);
  if (metrics) metricsRoute(app, metrics);
  try {
    await listen(app, settings, "DESK_PORT");
  } catch (error) {
    tail.close();
    throw error;
  }
  // With DESK_PORT=0 the system has picked the port.
  const listening = addressOf(host, (app.server.address() as AddressInfo).port);
  if (context.url === addressOf(host, 0)) context.url = listening;
  noteStart(settings.dataDir, {
    addresses: [listening, context.url],
    hasOutsideRedis: settings.redisUrl !== undefined,
  });
  return async () => {
    // A connection that has just been answered would be kept alive, and hold up the stop.
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    await app.close();
    clearInterval(sweep);
  };
}
