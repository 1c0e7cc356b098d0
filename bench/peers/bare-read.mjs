// The least that a report can do: read every event of the ledger, a thousand at a time, and parse it.
import { Redis } from "ioredis";

const redis = new Redis(process.argv[2]);
let events = 0;
for (let from = "-"; ; ) {
  const page = await redis.xrange("desk:ledger", from, "+", "COUNT", 1000);
  if (page.length === 0) break;
  for (const [, fields] of page) if (JSON.parse(fields[3]).type) events++;
  from = `(${page.at(-1)[0]}`;
}
console.log(events);
redis.disconnect();
