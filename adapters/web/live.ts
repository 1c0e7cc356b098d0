// Server-sent events for open pages. An event names only the topics that changed. Each page then
// reloads itself with its viewer's session, so the stream reveals no data.
import { PassThrough } from "node:stream";
import type { FastifyInstance } from "fastify";
import { lastLoggedCall } from "../../src/ledger/call-log.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import { runPeriodically } from "../../src/time/periodic.ts";
import type { Topic } from "./pages/elements.ts";
import type { Site } from "./site.ts";

const SEND_INTERVAL_MS = 400;
/** A page that misses three heartbeats reports the connection as lost. */
const HEARTBEAT_MS = 5000;
/** A worker adds a new call to its batch without an event, so the desk is reloaded again after this long. */
const BATCHING_DELAY_MS = 1000;

/** Keyed by the first word of an event's type. */
const TOPICS: Record<string, Topic[]> = {
  hold: ["desk", "calls"],
  job: ["calls"],
  call: ["calls"],
  finding: ["desk"],
  source: ["desk"],
  pause: ["desk", "pauses"],
  grant: ["grants"],
  limit: ["limits"],
  policy: ["desk", "calls", "grants", "limits"],
  team: ["desk", "calls", "grants"],
  person: ["desk", "calls"],
  token: ["desk"],
};

/** Sends changes to the streams until the returned function is called. */
function broadcast(context: Context, tail: Tail, streams: Set<PassThrough>) {
  const changed = new Set<Topic>();
  let lastCall: string | undefined;
  let lastSentAt = 0;
  let batchedAt = Infinity;

  const unwatch = tail.watchAll(({ type }) => {
    const [noun = ""] = type.split(".");
    for (const topic of TOPICS[noun] ?? []) changed.add(topic);
    if (type === "hold.opened")
      batchedAt = performance.now() + BATCHING_DELAY_MS;
  });

  async function send() {
    // Allowed and blocked calls are not ledger events. This read also detects a Redis outage.
    const call = await lastLoggedCall(context.ledger);
    if (call !== lastCall) changed.add("calls");
    lastCall = call;
    const now = performance.now();
    if (now >= batchedAt) {
      changed.add("desk");
      batchedAt = Infinity;
    }
    if (changed.size === 0 && now - lastSentAt < HEARTBEAT_MS) return;
    const message = `data: ${[...changed].join(" ") || "beat"}\n\n`;
    changed.clear();
    lastSentAt = now;
    for (const stream of streams) {
      // A full buffer means that the page has stopped reading.
      if (stream.writable && !stream.write(message)) stream.destroy();
    }
  }

  const sending = runPeriodically(SEND_INTERVAL_MS, send, () =>
    endAll(streams),
  );
  return () => {
    unwatch();
    sending.stop();
  };
}

/** Each page then shows that its connection is lost, and reconnects. */
function endAll(streams: Set<PassThrough>): void {
  for (const stream of streams) stream.end();
}

export function liveRoute(app: FastifyInstance, site: Site, tail: Tail): void {
  const streams = new Set<PassThrough>();
  let stopBroadcast = () => {};
  app.addHook("preClose", async () => endAll(streams));

  app.get("/live", { exposeHeadRoute: false }, async (request, reply) => {
    await site.personOf(request);
    if (streams.size === 0)
      stopBroadcast = broadcast(site.context, tail, streams);
    const stream = new PassThrough();
    streams.add(stream);
    stream.once("close", () => {
      streams.delete(stream);
      if (streams.size === 0) stopBroadcast();
    });
    stream.write("data: all\n\n");
    if (tail.isClosed) stream.end();
    return reply
      .type("text/event-stream")
      .header("cache-control", "no-store, no-transform")
      .header("x-accel-buffering", "no")
      .send(stream);
  });
}
