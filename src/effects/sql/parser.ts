// libpg-query only starts asynchronously, but a verdict is synchronous, and most processes never see SQL.
// So the parser runs in a thread that starts on first use, and this thread waits for each answer.
import {
  MessageChannel,
  receiveMessageOnPort,
  Worker,
} from "node:worker_threads";

const TIMEOUT_MS = 10_000;

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL("parser-thread.mjs", import.meta.url), {
    workerData: { port: port2, answered },
    transferList: [port2],
    execArgv: [],
    resourceLimits: { stackSizeMb: 1 },
  });
  worker.on("error", (error) => process.emitWarning(error));
  worker.unref();
  return { worker, port: port1, answered };
}

let thread: ReturnType<typeof startThread> | undefined;

/** PostgreSQL's syntax tree for the text, or undefined if it cannot be parsed. */
export function parseSql(sql: string): object | undefined {
  // The parser would stop reading at a NUL or at half a surrogate pair, and miss the rest.
  if (/[\0\p{Surrogate}]/u.test(sql)) return undefined;
  thread ??= startThread();
  const { worker, port, answered } = thread;
  Atomics.store(answered, 0, 0);
  port.postMessage(sql);
  // The wake-up for the previous answer can arrive late, so check the flag again after waking.
  while (Atomics.load(answered, 0) === 0) {
    if (Atomics.wait(answered, 0, 0, TIMEOUT_MS) !== "timed-out") continue;
    // Discard the thread, so that its late answer is not taken for that of the next statement.
    void worker.terminate();
    thread = undefined;
    return undefined;
  }
  const json = receiveMessageOnPort(port)?.message;
  return json ? JSON.parse(json) : undefined;
}
