import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Metrics } from "../../adapters/metrics/index.ts";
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
  reviewOpenHolds,
  tryToReview,
} from "../../src/operations/holds/refresh.ts";
import { ensureOwnerToken } from "../../src/operations/oversight/tokens.ts";
import { answerForOwnSockets } from "../../src/operations/schedule/presence.ts";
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
import { type Registration, startedBy } from "../background/register.ts";
import type { Role, StartOptions } from "../commands/start.ts";
import { readSettings } from "../settings.ts";
import { openChats, startListening } from "./chat.ts";
import { type OpenContext, openContext } from "./open.ts";
import { welcome } from "./welcome.ts";

type Stop = () => unknown;

/** Whatever has not finished by then is safe to abandon: it is in Redis, and runs again. */
const STOP_WITHIN = 5 * SECOND;

function followConfig(context: Context, settings: Settings): Stop {
  return watchConfig(settings, context.config, (config) => {
    context.config = config;
    for (const { title, detail } of config.problems)
      context.log.error(`${title}: ${detail}`);
    if (config.problems.length === 0)
      context.log.info("read the policy and team again");
    // The tick does both again, should Redis be away now.
    recordConfig(context)
      .then(() => reviewOpenHolds(context))
      .catch((err) =>
        context.log.warn({ err }, "the change is not recorded yet"),
      );
  });
}

/** If history went back while nothing ran, the holds are brought up to date before any is shown. */
async function followRedis(context: Context): Promise<Stop> {
  const { ledger, log } = context;
  const rewinds = async () => (await readPauses(ledger)).rewind?.number;
  const before = await rewinds();
  const stop = await ledger.startMonitoring((err) =>
    log.debug({ err }, "cannot look at Redis"),
  );
  if ((await rewinds()) !== before) await tryToReview(context);
  return stop;
}

/** BullMQ would wait in silence for an address that is wrong. */
async function followQueueRedis(
  context: Context,
  address: string,
  stops: Stop[],
) {
  const redis = await connect(address);
  stops.push(() => redis.disconnect());
  await refuseUnsupported(redis).catch((error) => {
    throw new Refusal("unavailable", `DESK_QUEUE_URL: ${messageOf(error)}`);
  });
  stops.push(watchQueueRedis(context, redis));
}

/** Each role's code is loaded only where it runs. */
async function startRoles(
  opened: OpenContext,
  settings: Settings,
  roles: Set<Role>,
  metricsPort: number | undefined,
  stops: Stop[],
) {
  const { context, address } = opened;
  const { platforms } = context;
  const { promise, fix } = await checkDurability(
    context.ledger.redis,
    "ledger",
    settings.replicas,
  );
  if (fix) context.log.warn(`Redis: ${promise} ${fix}`);
  stops.push(await followRedis(context));
  stops.push(startSealing(context, context.keyStore));
  if (roles.has("worker"))
    stops.push(startCheckingSeal(context, context.keyStore));
  stops.push(followConfig(context, settings));
  const sockets = roles.has("chat") ? answerForOwnSockets(context) : undefined;
  let metrics: Metrics | undefined;
  if (roles.has("api") || metricsPort) {
    const { startMetrics } = await import("./metrics.ts");
    const started = await startMetrics(opened, settings, metricsPort);
    metrics = started.forApi;
    stops.push(started.stop);
  }
  const needsChat = roles.has("worker") || roles.has("chat");
  const chats = needsChat
    ? await openChats(context, settings, roles.has("chat"))
    : [];

  let ownerToken: string | undefined;
  if (roles.has("api")) {
    const { startApi } = await import("./api.ts");
    ownerToken = await ensureOwnerToken(context, settings.dataDir);
    stops.push(await startApi(opened, settings, metrics));
  }
  await recordConfig(context);
  await recordArchiveFolder(context);
  if (roles.has("worker")) {
    const { startWorker } = await import("../../worker/worker.ts");
    const queueAddress = settings.queueUrl;
    if (queueAddress) await followQueueRedis(context, queueAddress, stops);
    else await clearFault(context, QUEUE_OUTAGE);
    const setup = {
      address,
      queueAddress,
      platforms: chats.map((chat) => chat.platform),
    };
    stops.push(await startWorker(context, setup), watchReplicas(context));
  }
  if (sockets && chats.length > 0)
    stops.push(await startListening(context, chats, sockets));
  // Every process logs an outage. Only the chat role sends the DM, since there is one of it.
  const tellOn = sockets ? chats.map((chat) => chat.platform) : [];
  stops.push(
    watchForOutage(context, (text) => tellManagers(context, tellOn, text)),
  );

  const url = ownerToken && context.url;
  const { file: policy } = context.config.policy;
  context.log.info(
    { url, roles: [...roles], policy, platforms },
    "Decision Desk is running",
  );
  // A sign-in link is for a person at a terminal, not for a log file.
  if (ownerToken && platforms.length === 0 && !startedBy()) {
    // The service runs by now, and must not end because Redis is away for a moment.
    await welcome(context, ownerToken).then(console.error, (err) =>
      context.log.warn({ err }, "no sign-in link; run `desk login`"),
    );
  }
}

const patience = () => sleep(STOP_WITHIN, undefined, { ref: false });

async function stopAll(stops: Stop[]): Promise<void> {
  const late = patience();
  for (const stop of stops.toReversed()) await Promise.race([stop(), late]);
}

export async function runService(
  roles: Set<Role>,
  { json, metricsPort }: StartOptions,
  registration: Registration,
): Promise<void> {
  const signal = new Promise<string>((resolve) => {
    // Not `once`: npm passes on a Ctrl-C that the terminal has already sent.
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });
  // On a machine with much memory, V8 lets garbage grow to several times the live heap.
  setFlagsFromString("--heap-growing-percent=50");
  const settings = readSettings();
  const log = await createLog(settings.logLevel, json);
  process.on("unhandledRejection", (err) =>
    log.error({ err }, "unexpected failure"),
  );
  // The listener above also hears of a start that failed, and would leave the exit code at 0.
  process.exitCode = 1;
  const opened = await openContext(settings, log);
  const stops: Stop[] = [];
  try {
    await shareFingerprintKey(opened.context.ledger);
    // Not sooner, or a service that cannot start would end a desk that runs.
    await registration.takeOver();
    // A start can wait for Redis for ever, as when the data folder is deleted meanwhile.
    await Promise.race([
      startRoles(opened, settings, roles, metricsPort, stops),
      signal.then(patience),
    ]);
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
