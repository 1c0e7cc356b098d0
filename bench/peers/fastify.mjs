// node bench/peers/fastify.mjs REDIS_URL: the least that a service could do with a call.
import { fastify } from "fastify";
import { Redis } from "ioredis";

const redis = new Redis(process.argv[2], { enableAutoPipelining: true });
redis.defineCommand("appendCall", {
  numberOfKeys: 1,
  lua: "return redis.call('XADD', KEYS[1], '*', 'call', ARGV[1])",
});

const app = fastify();
app.post("/empty", async () => ({ status: "allowed" }));
app.post("/append", async ({ body }) => ({
  id: await redis.appendCall("peer:calls", JSON.stringify(body)),
}));
console.log(await app.listen({ host: "127.0.0.1", port: 0 }));
