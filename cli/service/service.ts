import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Platform } from "../../src/cards/platform.ts";
import { createLog } from "../../src/config/log.ts";
import type { Settings } from "../../src/config/settings.ts";
import { watchConfig } from "../../src/config/watch.ts";
import {
  checkDurability,
  refuseUnsupported,
} from "../../src/ledger/durability/check.ts";
import { connect } from "../../src/ledger/redis/connection.ts";
import { causeOfReply } from "../../src/ledger/redis/failure.ts";
import { shareFingerprintKey } from "../../src/operations/access/fingerprint-key.ts";
import { readPauses } from "../../src/operations/access/in-force.ts";
import { recordArchiveFolder } from "../../src/operations/archive/folder.ts";
import type { Context } from "../../src/operations/context.ts";
import { clearFault } from "../../src/operations/findings/faults.ts";
import {
  refreshOpenHolds,
  tryToRefresh,
} from "../../src/operations/holds/refresh.ts";
import { ensureOwnerToken } from "../../src/operations/oversight/tokens.ts";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import {
  startCheckingSeal,
  startSealing,
} from "../../src/operations/schedule/sealing.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import { tellManagers } from "../../worker/delivery/tell-managers.ts";
import {
  QUEUE_OUTAGE,
  watchForOutage,
  watchQueueRedis,
  watchReplicas,
} from "../../worker/outage.ts";
import type { Registration } from "../background/register.ts";
import { readSettings } from "../settings.ts";
import { openChats, startListening } from "./chat.ts";
import { firstSteps } from "./first-steps.ts";
import { type OpenContext, openContext } from "./open.ts";

export type Role = "api" | "worker" | "chat";

interface ServiceOptions {
  roles: Set<Role>;
  metricsPort?: number;
  json?: boolean;
}

type Stop = () => unknown;

/** Work that has not finished by then is safe to abandon: it is in Redis, and will run again. */
const STOP_TIMEOUT_MS = 5 * SECOND;

function reloadConfigOnChange(context: Context, settings: Settings): Stop {
  const onChange = (config: Context["config"]) => {
    context.config = config;
    for (const { title, detail } of config.problems)
      context.log.error(`${title}: ${detail}`);
    if (config.problems.length === 0)
      context.log.info("read the policy and team again");
    // If Redis is away now, the worker's next tick does both of these again.
    recordConfig(context)
      .then(() => refreshOpenHolds(context))
      .catch((err) =>
        context.log.warn({ err }, "the change is not recorded yet"),
      );
  };
  const onError = (err: unknown) =>
    context.log.error({ err }, "the policy and team could not be read again");
  const watching = watchConfig(settings, context.config, onChange, onError);
  context.reloadConfig = watching.runNow;
  return watching.stop;
}

/** If Redis lost history while the service was down, the holds are updated before any is shown. */
async function monitorRedis(context: Context): Promise<Stop> {
  const { ledger, log } = context;
  const lastRewind = async () => (await readPauses(ledger)).rewind?.number;
  const before = await lastRewind();
  const stop = await ledger.startMonitoring((err) =>
    log.debug({ err }, "cannot check Redis"),
  );
  if ((await lastRewind()) !== before) await tryToRefresh(context);
  return stop;
}

async function startWorkerRole(
  { context, address }: OpenContext,
  { queueUrl }: Settings,
  platforms: Platform[],
  stops: Stop[],
) {
  if (queueUrl) {
    // BullMQ would wait silently for a wrong address, so the address is tried here first.
    const redis = await connect(queueUrl);
    stops.push(() => redis.disconnect());
    await refuseUnsupported(redis).catch((error) => {
      throw new Refusal("unavailable", `DESK_QUEUE_URL: ${messageOf(error)}`);
    });
    stops.push(watchQueueRedis(context, redis));
  } else {
    await clearFault(context, QUEUE_OUTAGE);
  }
  const { startWorker } = await import("../../worker/worker.ts");
  const setup = { address, queueAddress: queueUrl, platforms };
  stops.push(await startWorker(context, setup), watchReplicas(context));
}

/**
 * Starts each part of the service, and adds to `stops` how to stop it. A role's code is loaded only
 * if it runs. With the `api` role, the result is the local owner's token.
 */
async function startRoles(
  opened: OpenContext,
  settings: Settings,
  { roles, metricsPort }: ServiceOptions,
  stops: Stop[],
) {
  const { context } = opened;
  const { ledger, keyStore, log } = context;
  const durability = await checkDurability(
    ledger.redis,
    "ledger",
    settings.replicas,
  );
  if (durability.fix)
    log.warn(`Redis: ${durability.promise} ${durability.fix}`);
  stops.push(await monitorRedis(context));
  stops.push(startSealing(context, keyStore));
  if (roles.has("worker")) stops.push(startCheckingSeal(context, keyStore));
  stops.push(reloadConfigOnChange(context, settings));

  if (roles.has("chat")) context.sockets = new Map();
  const { sockets } = context;
  const needsChat = roles.has("worker") || roles.has("chat");
  const chats = needsChat
    ? await openChats(context, settings, roles.has("chat"))
    : [];
  const platforms = chats.map(({ platform }) => platform);

  let ownerToken: string | undefined;
  if (roles.has("api") || metricsPort) {
    const { startApi, startMetrics } = await import("./http.ts");
    const metrics = await startMetrics(opened, settings, metricsPort);
    stops.push(metrics.stop);
    if (roles.has("api")) {
      ownerToken = await ensureOwnerToken(context, settings.dataDir);
      stops.push(await startApi(opened, settings, metrics.forApi));
    }
  }
  await recordConfig(context);
  await recordArchiveFolder(context);
  if (roles.has("worker"))
    await startWorkerRole(opened, settings, platforms, stops);
  if (sockets) stops.push(startListening(context, chats, sockets));
  // Every process logs an outage, but only the chat role sends a DM, so that managers get just one.
  stops.push(
    watchForOutage(context, (text) =>
      tellManagers(context, sockets ? platforms : [], text),
    ),
  );

  log.info(
    {
      url: ownerToken && context.url,
      roles: [...roles],
      policy: context.config.policy.file,
      platforms: context.platforms,
    },
    "Decision Desk is running",
  );
  return ownerToken;
}

const stopTimeout = () => sleep(STOP_TIMEOUT_MS, undefined, { ref: false });

/** Stops the parts in reverse order. After the timeout, the rest are told to stop but not waited for. */
async function stopAll(stops: Stop[]): Promise<void> {
  const timeout = stopTimeout();
  for (const stop of stops.toReversed()) await Promise.race([stop(), timeout]);
}

export async function runService(
  options: ServiceOptions,
  registration: Registration,
): Promise<void> {
  const signal = new Promise<string>((resolve) => {
    // The handlers stay, because under npm one Ctrl-C arrives twice.
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });
  // On a machine with much memory, V8 lets garbage grow to several times the live heap.
  setFlagsFromString("--heap-growing-percent=50");
  const settings = readSettings();
  const log = await createLog(settings.logLevel, options.json);
  process.on("unhandledRejection", (err) =>
    log.error({ err }, "unexpected failure"),
  );
  // That handler would also swallow a failed start, so the exit code is 1 until a clean stop.
  process.exitCode = 1;
  const opened = await openContext(settings, log);
  const stops: Stop[] = [];
  const { context } = opened;
  try {
    await shareFingerprintKey(context.ledger);
    // This comes late, so that a service which cannot start does not stop a desk that works.
    await registration.stopReplaced();
    // A signal must also end a start that is stuck waiting for Redis.
    const ownerToken = await Promise.race([
      startRoles(opened, settings, options, stops),
      signal.then(stopTimeout),
    ]);
    // The sign-in link is for a person at a terminal, and must not go in a log file.
    if (
      ownerToken &&
      registration.isStartedByPerson &&
      context.platforms.length === 0
    ) {
      await firstSteps(context, ownerToken).then(console.error, (err) =>
        log.warn({ err }, "no sign-in link; run `desk login`"),
      );
    }
    log.info({ signal: await signal }, "stopping");
    registration.markStopping();
    process.exitCode = 0;
  } catch (error) {
    const cause = causeOfReply(error);
    throw cause ? new Refusal("unavailable", cause, { cause: error }) : error;
  } finally {
    await stopAll(stops);
    await opened.close();
    // A library's socket or timer must not keep a stopped service alive.
    setTimeout(() => process.exit(), 200).unref();
  }
}
