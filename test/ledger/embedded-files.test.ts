import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EmbeddedFiles } from "../../src/ledger/embedded/files.ts";
import { connect } from "../../src/ledger/redis/connection.ts";
import { startRedis } from "../support/redis.mjs";

async function durableRedis() {
  const server = await startRedis({ durable: true });
  const redis = await connect(server.url);
  onTestFinished(async () => {
    redis.disconnect();
    await server.close();
  });
  return { redis, dir: server.dir };
}

test("files that Redis rewrites are never taken for gone", async () => {
  const { redis, dir } = await durableRedis();
  const files = new EmbeddedFiles(redis, dir);
  for (let round = 0; round < 5; round++) {
    await redis.bgrewriteaof();
    do expect(await files.areGone()).toBe(false);
    while ((await redis.info()).includes("aof_rewrite_in_progress:1"));
  }
  await files.checkInPlace();
});

test("a copy that is finished during a check is not taken for Redis's own file", async () => {
  const { redis, dir } = await durableRedis();
  const other = join(dir, "other");
  const name = "appendonlydir";
  const copy = () =>
    cpSync(join(dir, name), join(other, name), { recursive: true });
  mkdirSync(other);
  copy();
  const evaluate = redis.eval.bind(redis);
  redis.eval = async (...words) => {
    redis.eval = evaluate;
    await evaluate(...words);
    copy();
  };
  expect(await new EmbeddedFiles(redis, other).areGone()).toBe(true);
});
