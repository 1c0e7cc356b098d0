import { SECOND } from "../../../src/time/duration.ts";
import { type Periodic, runPeriodically } from "../../../src/time/periodic.ts";
import type { Answer } from "../client/answer.ts";
import { type Message, rpcLine } from "./message.ts";

/** The progress notifications of one call: the proxy's own while it is held, and then the server's. */
export class Progress {
  readonly #token: unknown;
  #sent = 0;
  #timer: Periodic | undefined;

  constructor(call: Message) {
    this.#token = call.meta.progressToken;
  }

  /** Notifications keep a client from timing out. They are sent only if it asked for them. */
  start(answer: Answer, toClient: (line: string) => void): void {
    const progressToken = this.#token;
    if (progressToken === undefined) return;
    const message = `Waiting for approval: ${answer.approval_url ?? answer.execution_id}`;
    const notify = () => {
      const params = { progressToken, progress: this.#sent++, message };
      toClient(rpcLine({ method: "notifications/progress", params }));
    };
    notify();
    this.#timer = runPeriodically(SECOND, notify, console.error);
  }

  stop(): void {
    this.#timer?.stop();
  }

  /** Progress must increase, so the server's counts for this call are shifted past the proxy's. */
  shifted({ fields, params }: Message): string | undefined {
    if (this.#sent === 0 || params.progressToken !== this.#token)
      return undefined;
    const shift = (count: unknown) =>
      typeof count === "number" ? count + this.#sent : count;
    const [progress, total] = [params.progress, params.total].map(shift);
    return JSON.stringify({
      ...fields,
      params: { ...params, progress, total },
    });
  }
}
