import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../fakes/until.mjs";
import { end, printed } from "../support/redis.mjs";

const ROLES = ["api", "api", "worker", "worker"];
const KEPT_OUTPUT = 4000;

/** One `desk start`, started again whenever it ends, as a process manager would. */
class Member {
  isUp = false;
  isFrozen = false;
  /** What it printed last, for each time that it ended unasked after it had started. */
  crashes = [];
  #child;
  #isWanted = true;
  #watching;

  constructor(service, role) {
    this.role = role;
    this.#watching = this.#keepRunning(service);
  }

  async #keepRunning(service) {
    while (this.#isWanted) {
      // A fixed port could be taken by another program while this one is down.
      const child = service.spawn(["start", "--only", this.role, "--json"], {
        DESK_PORT: "0",
      });
      this.#child = child;
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          this.output = `${this.output ?? ""}${text}`.slice(-KEPT_OUTPUT);
        });
      }
      const closed = once(child, "close");
      // It refuses to start while Redis is away.
      const started = await printed(
        child,
        /^.*Decision Desk is running.*\n/m,
      ).catch(() => sleep(1000));
      if (started) {
        this.url = JSON.parse(started[0]).url;
        this.isUp = !child.killed;
      }
      await closed;
      if (this.isUp) this.crashes.push(this.output);
      this.isUp = false;
    }
  }

  kill() {
    return this.#end("SIGKILL");
  }

  async freeze(thawed) {
    const child = this.#child;
    this.isFrozen = true;
    child.kill("SIGSTOP");
    await thawed;
    child.kill("SIGCONT");
    this.isFrozen = false;
  }

  #end(signal) {
    this.isUp = false;
    return end(this.#child, signal);
  }

  async stop(signal) {
    this.#isWanted = false;
    await this.#end(signal);
    await this.#watching;
  }
}

/** With no platform on, there is nothing for a chat process to do. */
export function startCluster(service, hasChat) {
  const members = [...ROLES, ...(hasChat ? ["chat"] : [])].map(
    (role) => new Member(service, role),
  );
  const having = (role) => members.filter((one) => !role || one.role === role);
  const apis = having("api");
  let spared;
  return {
    members,
    having,
    isUp: () => members.every((one) => one.isUp),
    apiUrls: () => apis.flatMap((one) => (one.isUp ? one.url : [])),
    mayStrike: (one) => one.isUp && !one.isFrozen && one.role !== spared,
    /** Runs `task` with that role's processes up, and struck by nothing. */
    async sparing(role, task) {
      spared = role;
      await until(() => having(role).every((one) => one.isUp), role, 180_000);
      await task();
      spared = undefined;
    },
    killAll: () => Promise.all(members.map((one) => one.kill())),
    stop: (signal, role) =>
      Promise.all(having(role).map((one) => one.stop(signal))),
  };
}
