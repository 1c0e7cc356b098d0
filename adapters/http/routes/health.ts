import type { FastifyInstance } from "fastify";
import { checkWritable } from "../../../src/ledger/connection.ts";
import type { Desk } from "../../../src/operations/desk.ts";
import { isConnected } from "../../../src/operations/presence.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { PlatformName } from "../../../src/team/team.ts";

export function healthRoutes(
  app: FastifyInstance,
  desk: Desk,
  platforms: PlatformName[],
): void {
  const schema = (summary: string) => ({ schema: { summary, security: [] } });

  app.get("/healthz", schema("Redis would take a write"), async () => {
    await checkWritable(desk.ledger.redis);
    return { status: "ok" };
  });

  app.get("/readyz", schema("And every platform is connected"), async () => {
    await checkWritable(desk.ledger.redis);
    const down: PlatformName[] = [];
    for (const platform of platforms) {
      if (!(await isConnected(desk, platform))) down.push(platform);
    }
    if (down.length > 0) {
      throw new Refusal(
        "unavailable",
        `Not connected to ${down.join(" or ")}.`,
      );
    }
    return { status: "ok", platforms };
  });
}
