// Plays a story with every type of event, and stores what Redis then holds in test/fixtures:
//   npm run fixture
// For a new format, first copy the last folder's two YAML files to the new one.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { openChats } from "../dist/cli/service/chat.js";
import { openContext } from "../dist/cli/service/open.js";
import { readSettings } from "../dist/cli/settings.js";
import { FORMAT } from "../dist/src/ledger/events.js";
import { pairsOf } from "../dist/src/ledger/redis/replies.js";
import { openBacklog } from "../dist/worker/backlog.js";
import { startDelivery } from "../dist/worker/delivery/delivery.js";
import { Follower } from "../dist/worker/follower.js";
import { Queues } from "../dist/worker/queues.js";
import { startSlack } from "../test/fakes/index.mjs";
import { startRedis } from "../test/support/redis.mjs";
import { playSeals } from "./ledger-fixture/seals.mjs";
import { playStory } from "./ledger-fixture/story.mjs";

/** Raise this with each release: its fixture is worth having only as that release wrote it. */
const RELEASED_FORMAT = 2;

/** Runs the card workers until they have caught up, which leaves their notes. */
async function postCards({ context: desk, address }, settings) {
  const [{ platform }] = await openChats(desk, settings, false);
  const queues = new Queues(address, desk.log, { ledger: desk.ledger });
  const delivery = await startDelivery(desk, queues, [platform]);
  const follower = new Follower(desk, queues, [delivery]);
  const backlog = openBacklog(desk, { address });
  while (
    (await backlog.events()) > 0 ||
    (await backlog.ownJobs()).some(([, count]) => count > 0)
  ) {
    await sleep(100);
  }
  follower.close();
  await Promise.all([queues.close(), backlog.close()]);
}

/** The commands that would write a key again. */
async function commandsFor(redis, key) {
  const type = await redis.type(key);
  const each = (command, rows) => rows.map((row) => [command, key, ...row]);
  if (type === "hash") {
    return each("HSET", Object.entries(await redis.hgetall(key)).sort());
  }
  if (type === "set") {
    return each(
      "SADD",
      (await redis.smembers(key)).sort().map((one) => [one]),
    );
  }
  if (type === "zset") {
    const scored = pairsOf(await redis.zrange(key, 0, "-1", "WITHSCORES"));
    return each(
      "ZADD",
      scored.map(([id, score]) => [score, id]),
    );
  }
  if (type === "stream") {
    return each(
      "XADD",
      (await redis.xrange(key, "-", "+")).map((entry) => entry.flat()),
    );
  }
  throw new Error(`${key} is a ${type}, which this script cannot store.`);
}

const folder = `test/fixtures/ledger-v${FORMAT}`;
const file = `${folder}/redis.tsv`;
if (FORMAT <= RELEASED_FORMAT) {
  console.error(`Format ${FORMAT} is released. Raise FORMAT to change it.`);
  process.exit(1);
}

const scratch = mkdtempSync(join(tmpdir(), "desk-fixture-"));
process.env.XDG_STATE_HOME = scratch;
const [server, slack] = await Promise.all([startRedis(), startSlack()]);
try {
  const settings = readSettings({
    ...slack.env,
    DESK_CONFIG: `${folder}/desk.yaml`,
    DESK_DATA: join(scratch, "data"),
    REDIS_URL: server.url,
    DESK_ALLOW_VOLATILE: "1",
  });
  const opened = await openContext(settings, pino({ level: "warn" }));
  // The ledger notes this path, and the fixture must be the same wherever it is made.
  opened.context.teamFile = "/config/desk.yaml";
  await playStory(opened.context);
  await playSeals(opened.context);
  await postCards(opened, settings);
  const { redis } = opened.context.ledger;
  const lines = [];
  for (const key of (await redis.keys("desk:*")).sort()) {
    for (const words of await commandsFor(redis, key)) {
      lines.push(`${words.join("\t")}\n`);
    }
  }
  writeFileSync(file, lines.join(""));
  console.log(`Wrote ${lines.length} lines to ${file}.`);
  await opened.close();
} finally {
  await Promise.all([server.close(), slack.close()]);
  rmSync(scratch, { recursive: true });
}
