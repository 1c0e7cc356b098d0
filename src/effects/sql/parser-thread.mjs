// The thread that parser.ts starts. It is JavaScript because Node 20 cannot start a thread from TypeScript.
import { workerData } from "node:worker_threads";

const { port, answered } = workerData;

port.on("message", async (sql) => {
  try {
    const { parse } = await import("libpg-query");
    port.postMessage(JSON.stringify(await parse(sql)));
  } catch {
    // SQL without a tree has the effect `unknown`.
    port.postMessage(undefined);
  }
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});
