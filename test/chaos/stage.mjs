import { Redis } from "ioredis";
import { startDiscord, startSlack, startTelegram } from "../fakes/index.mjs";
import { until } from "../fakes/until.mjs";
import { startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";
import { breakGuard } from "./broken-build.mjs";
import { Cards } from "./cards.mjs";
import { startCluster } from "./cluster.mjs";
import { startRuntime } from "./runtime.mjs";
import { AGENT, addChannels, PEOPLE, policyFile, teamFile } from "./team.mjs";

/** Only a hang takes this long. */
const LONGEST_WAIT = 180_000;

/** What the parts of a run share. Once it is aborted, every wait in it throws. */
export function newRun(options) {
  const aborter = new AbortController();
  const counts = {};
  return {
    options,
    calls: new Map(),
    /** The calls that met a limit. */
    credits: [],
    /** How many calls are known to have a hold. */
    held: 0,
    isStormy: false,
    counts,
    count(name, more = 1) {
      counts[name] = (counts[name] ?? 0) + more;
    },
    signal: aborter.signal,
    abort: (reason) => aborter.abort(reason),
    until(look, what) {
      const lookUnlessOver = () => {
        aborter.signal.throwIfAborted();
        return look();
      };
      return until(lookUnlessOver, what, LONGEST_WAIT);
    },
  };
}

/** Starts the fakes, Redis and the service. How to end each goes into `closers` as soon as it runs. */
export async function setStage(run, closers) {
  const fakes = {
    slack: await startSlack(),
    discord: await startDiscord(),
    telegram: await startTelegram(),
  };
  closers.push(fakes.slack.close, fakes.discord.close, fakes.telegram.close);
  addChannels(fakes);
  const server = await startRedis({ durable: true, socket: true });
  closers.push(server.close);
  const service = await makeService({
    team: teamFile(fakes),
    policy: policyFile(),
    env: {
      REDIS_URL: server.url,
      ...fakes.slack.env,
      ...fakes.discord.env,
      ...fakes.telegram.env,
    },
  });
  closers.push(service.close);
  if (run.options.breakGuard) service.program = breakGuard(service.dir);

  const tokens = { [AGENT]: await service.token("--agent", AGENT) };
  for (const name of PEOPLE)
    tokens[name] = await service.token("--person", name);
  const cluster = startCluster(service, server);
  closers.push(() => cluster.stop("SIGKILL"));
  const redis = new Redis(server.url, {
    maxRetriesPerRequest: null,
    retryStrategy: () => 100,
  }).on("error", () => {});
  closers.push(() => redis.disconnect());
  const cards = {
    slack: new Cards(fakes.slack),
    discord: new Cards(fakes.discord),
    telegram: new Cards(fakes.telegram),
  };
  Object.assign(run, { fakes, service, tokens, cluster, redis, cards });
  run.runtime = startRuntime(run);
  closers.push(run.runtime.close);
  await run.until(cluster.isUp, () =>
    cluster.members
      .filter(({ isUp }) => !isUp)
      .map(({ role, output }) => `${role} to start: ${output}`),
  );
}
