import type { ServerResponse } from "node:http";
import { SECOND } from "../../../../src/time/duration.ts";

const KEEP_ALIVE = 15 * SECOND;

/** An HTTP response that carries messages as server-sent events. */
export class EventStream {
  readonly #response: ServerResponse;

  /** `onClose` comes whichever side ends it. */
  constructor(response: ServerResponse, onClose: () => void) {
    this.#response = response;
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    });
    response.flushHeaders();
    const timer = setInterval(() => this.#write(":\n\n"), KEEP_ALIVE);
    response.on("close", () => {
      clearInterval(timer);
      onClose();
    });
  }

  send(line: string): void {
    this.#write(`event: message\ndata: ${line.replaceAll("\r", "")}\n\n`);
  }

  end(): void {
    this.#response.end();
  }

  #write(text: string): void {
    if (!this.#response.writableEnded) this.#response.write(text);
  }
}
