import type { AddressInfo } from "node:net";
import { buildServer } from "../../adapters/http/server.ts";
import { addressOf, type Settings } from "../../src/config/settings.ts";
import { Tail } from "../../src/ledger/tail.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import type { PlatformName } from "../../src/team/team.ts";
import type { OpenDesk } from "../open-desk.ts";

function cannotListen(error: unknown, { host, port }: Settings): Refusal {
  const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
  return new Refusal(
    "unavailable",
    isTaken
      ? `Port ${port} is already in use. Stop what is using it, or set DESK_PORT to another.`
      : `Cannot listen on ${host} port ${port} (${messageOf(error)}). Check DESK_HOST and DESK_PORT.`,
  );
}

/** Serves the API and the web page, and returns how to stop. */
export async function startApi(
  { desk, address }: OpenDesk,
  settings: Settings,
  platforms: PlatformName[],
) {
  const { host, port } = settings;
  const last = await desk.ledger.last();
  const tail = new Tail(address, last?.id ?? "0", desk.log);
  const app = await buildServer(desk, tail, platforms);
  try {
    await app.listen({ host, port });
  } catch (error) {
    tail.close();
    throw cannotListen(error, settings);
  }
  // With DESK_PORT=0 the system has picked the port.
  if (desk.url === addressOf(host, 0)) {
    desk.url = addressOf(host, (app.server.address() as AddressInfo).port);
  }
  return async () => {
    // A connection that has just been answered would be kept alive, and hold up the stop.
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    await app.close();
    clearInterval(sweep);
  };
}
