import type { ServerResponse } from "node:http";
import { SECOND } from "../../../../src/time/duration.ts";

export const KEEP_ALIVE = 15 * SECOND;

/** An HTTP response that carries messages as server-sent events. */
export class EventStream {
  readonly #response: ServerResponse;

  /** `onClose` comes whichever side ends it. For `openAfter` ms, an error can still set the status. */
  constructor(response: ServerResponse, onClose: () => void, openAfter = 0) {
    this.#response = response;
    const opening = setTimeout(() => this.#open(), openAfter);
    const timer = setInterval(() => this.#write(":\n\n"), KEEP_ALIVE);
    response.on("close", () => {
      clearTimeout(opening);
      clearInterval(timer);
      onClose();
    });
  }

  send(line: string): void {
    this.#write(`event: message\ndata: ${line.replaceAll("\r", "")}\n\n`);
  }

  /** Sends the last message: alone and under `errorStatus`, if there is one and it is not too late. */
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
