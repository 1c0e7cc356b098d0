import { SECOND } from "../../../src/time/duration.ts";
import type { Answer } from "../client/answer.ts";
import { type Fields, fieldsOf, type ToolCall } from "./messages.ts";

const EVERY = SECOND;

/** The progress notices of one call: first the proxy's while it is held, then the server's. */
export class Progress {
  readonly #token: unknown;
  readonly #toClient: (line: string) => void;
  #sent = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(call: ToolCall, toClient: (line: string) => void) {
    this.#token = call.meta.progressToken;
    this.#toClient = toClient;
  }

  /** Notices keep a client from timing out, if it asked for them. */
  start({ approval_url, execution_id }: Answer): void {
    if (this.#token === undefined) return;
    const message = `Waiting for approval: ${approval_url ?? execution_id}`;
    const notify = () => {
      const params = {
        progressToken: this.#token,
        progress: this.#sent++,
        message,
      };
      const method = "notifications/progress";
      this.#toClient(JSON.stringify({ jsonrpc: "2.0", method, params }));
    };
    notify();
    this.#timer = setInterval(notify, EVERY);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** The server's notice for this call, moved past the proxy's own, since progress must rise. */
  continued(notice: Fields): string | undefined {
    const params = fieldsOf(notice.params);
    if (this.#sent === 0 || params.progressToken !== this.#token)
      return undefined;
    const moved = (count: unknown) =>
      typeof count === "number" ? count + this.#sent : count;
    const counts = {
      progress: moved(params.progress),
      total: moved(params.total),
    };
    return JSON.stringify({ ...notice, params: { ...params, ...counts } });
  }
}
