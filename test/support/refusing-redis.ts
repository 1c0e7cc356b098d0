import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { freePort, startRedis } from "./redis.mjs";

/** A Redis for one test, with a connection of the operator's. */
export async function operatedRedis(options?) {
  const server = await startRedis(options);
  const admin = new Redis(server.url).on("error", () => {});
  onTestFinished(() => {
    admin.disconnect();
    return server.close();
  });
  return { ...server, admin };
}

const setting = (name, broken) => ({
  begin: ({ admin }) => admin.config("SET", name, broken),
  end: ({ admin }) => admin.config("SET", name, 0),
});

export const FULL = {
  name: "is full",
  words: /full.*maxmemory/,
  ...setting("maxmemory", 1),
};

export const REPLICA = {
  name: "is a replica",
  words: /read-only replica.*primary/,
  begin: async ({ admin }) => admin.replicaof("127.0.0.1", await freePort()),
  end: ({ admin }) => admin.replicaof("NO", "ONE"),
};

/** Each way in which a Redis that answers refuses writes. */
export const REFUSALS = [
  FULL,
  REPLICA,
  {
    name: "lacks replicas",
    words: /too few replicas.*min-replicas-to-write/,
    ...setting("min-replicas-to-write", 1),
  },
  {
    name: "cannot save",
    words: /cannot save to its disk.*Free space/,
    async begin({ admin, dir }) {
      mkdirSync(join(dir, "dump.rdb"));
      await admin.config("SET", "save", "3600 1");
      await admin.bgsave();
      await expect.poll(() => admin.info()).toContain("bgsave_status:err");
    },
    async end({ admin, dir }) {
      rmSync(join(dir, "dump.rdb"), { recursive: true });
      await admin.save();
    },
  },
];
