import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../support/redis.mjs";
import { startService } from "../support/service.mjs";

/** Redis has no pattern for "all but", so these spell out every key that is not `desk:link:…`. */
const ALL_BUT_LINKS = [..."desk:link"].map(
  (letter, at) => `~${"desk:link".slice(0, at)}[^${letter}]*`,
);

test("a service that cannot store its first sign-in link says so, and serves", async () => {
  const server = await startRedis();
  onTestFinished(() => server.close());
  const admin = new Redis(server.url);
  await admin.acl("SETUSER", "default", "resetkeys", ...ALL_BUT_LINKS);
  admin.disconnect();

  const service = await startService({ env: { REDIS_URL: server.url } });
  onTestFinished(() => service.close());

  await expect
    .poll(() => service.output, { timeout: 10_000 })
    .toContain("no sign-in link; run `desk login`");
  expect(service.output).not.toContain("/login?code=");
  const agent = await service.agent();
  const call = { connector: "gmail", action: "send_email", args: {} };
  expect((await agent.post("/v1/calls", call)).body.status).toBe(
    "pending_approval",
  );
});
