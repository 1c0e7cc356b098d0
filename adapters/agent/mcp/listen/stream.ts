import type { ServerResponse } from "node:http";
import { SECOND } from "../../../../src/time/duration.ts";
import { runPeriodically } from "../../../../src/time/periodic.ts";

export const KEEP_ALIVE_MS = 15 * SECOND;

/** An HTTP response that carries messages as server-sent events. */
export class EventStream {
  readonly #response: ServerResponse;

  /**
   * `onClose` is called whichever side ends it. The headers wait `openAfterMs`, so that an error
   * can still set the status.
   */
  constructor(response: ServerResponse, onClose: () => void, openAfterMs = 0) {
    this.#response = response;
    const opening = setTimeout(() => this.#open(), openAfterMs);
    const keepAlive = () => this.#write(":\n\n");
    const timer = runPeriodically(KEEP_ALIVE_MS, keepAlive, console.error);
    response.on("close", () => {
      clearTimeout(opening);
      timer.stop();
      onClose();
    });
  }

  send(line: string): void {
    this.#write(`event: message\ndata: ${line.replaceAll("\r", "")}\n\n`);
  }

  /**
   * Sends the last message. With `errorStatus` it goes as plain JSON, unless the headers have
   * already been sent.
   */
  finish(line: string, errorStatus?: number): void {
    if (errorStatus && !this.#response.headersSent) {
      const headers = { "content-type": "application/json" };
      this.#response.writeHead(errorStatus, headers).end(line);
      return;
    }
    this.send(line);
    this.end();
  }

  end(): void {
    this.#open();
    this.#response.end();
  }

  #open(): void {
    if (this.#response.headersSent) return;
    this.#response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    });
    this.#response.flushHeaders();
  }

  #write(text: string): void {
    this.#open();
    if (!this.#response.writableEnded) this.#response.write(text);
  }
}
