// Tells open pages what has changed, and nothing of how: each then reads itself again, as its viewer.
import { PassThrough } from "node:stream";
import type { FastifyInstance } from "fastify";
import { lastLoggedCall } from "../../src/ledger/call-log.ts";
import type { LedgerEvent } from "../../src/ledger/events.ts";
import type { Tail } from "../../src/ledger/tail.ts";
import type { Context } from "../../src/operations/context.ts";
import type { Site } from "./site.ts";

export type Topic = "desk" | "calls" | "pauses" | "grants" | "limits";

const PULSE_MS = 400;
/** A page that hears nothing for three of these takes the connection for lost. */
const BEAT_MS = 5000;

/** By what an event is about. */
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
  token: ["desk"],
};

/** Every open page of this process. It costs nothing while there is none. */
class Audience {
  readonly #context: Context;
  readonly #tail: Tail;
  readonly #streams = new Set<PassThrough>();
  readonly #changed = new Set<Topic>();
  #stop = () => {};
  #lastCall: string | undefined;
  #lastSent = 0;
  #isPulsing = false;
  #echoes = 0;

  constructor(context: Context, tail: Tail) {
    this.#context = context;
    this.#tail = tail;
  }

  join(): PassThrough {
    if (this.#streams.size === 0) this.#start();
    const stream = new PassThrough();
    this.#streams.add(stream);
    stream.once("close", () => {
      this.#streams.delete(stream);
      if (this.#streams.size === 0) this.#stop();
    });
    stream.write("data: all\n\n");
    return stream;
  }

  /** Each page says that it has lost the connection, and tries again. */
  dismiss(): void {
    for (const stream of this.#streams) stream.end();
  }

  #start(): void {
    const unwatch = this.#tail.watchAll((event) => this.#note(event));
    const timer = setInterval(() => this.#pulse(), PULSE_MS);
    this.#stop = () => {
      unwatch();
      clearInterval(timer);
    };
  }

  #note({ type }: LedgerEvent): void {
    const [noun = ""] = type.split(".");
    for (const topic of TOPICS[noun] ?? []) this.#changed.add(topic);
    // A worker puts a new call in its batch a moment later, and no event tells of that.
    if (type === "hold.opened") this.#echoes = 3;
  }

  async #pulse(): Promise<void> {
    if (this.#isPulsing) return;
    this.#isPulsing = true;
    try {
      // Allowed and blocked calls are not in the ledger. Asking also shows that Redis is there.
      const lastCall = await lastLoggedCall(this.#context.ledger);
      if (lastCall !== this.#lastCall) this.#changed.add("calls");
      this.#lastCall = lastCall;
      if (this.#echoes > 0 && --this.#echoes === 0) this.#changed.add("desk");
      this.#send();
    } catch {
      this.dismiss();
    } finally {
      this.#isPulsing = false;
    }
  }

  #send(): void {
    const isQuiet = this.#changed.size === 0;
    if (isQuiet && performance.now() - this.#lastSent < BEAT_MS) return;
    const message = `data: ${[...this.#changed].join(" ") || "beat"}\n\n`;
    this.#changed.clear();
    this.#lastSent = performance.now();
    for (const stream of this.#streams) {
      // A page that has stopped reading is let go.
      if (stream.writable && !stream.write(message)) stream.destroy();
    }
  }
}

export function liveRoute(app: FastifyInstance, site: Site, tail: Tail): void {
  const audience = new Audience(site.context, tail);
  app.addHook("preClose", async () => audience.dismiss());
  app.get("/live", { exposeHeadRoute: false }, async (request, reply) => {
    await site.personOf(request);
    const stream = audience.join();
    if (tail.isClosed) stream.end();
    return reply
      .type("text/event-stream")
      .header("cache-control", "no-store, no-transform")
      .header("x-accel-buffering", "no")
      .send(stream);
  });
}
