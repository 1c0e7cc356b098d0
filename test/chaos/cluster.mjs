import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { end, printed } from "../support/redis.mjs";

const ROLES = ["api", "api", "worker", "worker", "chat"];
const KEPT_OUTPUT = 4000;

/** One `desk start`, started again whenever it ends, as a process manager would. */
class Member {
  isUp = false;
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
      ).catch(() => sleep(300));
      if (started) {
        this.url = JSON.parse(started[0]).url;
        this.isUp = !child.killed;
      }
      await closed;
      if (this.isUp) this.crashes.push(this.output);
      this.isUp = false;
    }
  }

  async kill(signal = "SIGKILL") {
    this.isUp = false;
    await end(this.#child, signal);
  }

  async stop(signal) {
    this.#isWanted = false;
    await this.kill(signal);
    await this.#watching;
  }
}

function redisMember(redis) {
  return {
    role: "redis",
    isUp: true,
    crashes: [],
    async kill() {
      this.isUp = false;
      await redis.kill();
      await redis.start();
      this.isUp = true;
    },
  };
}

export function startCluster(service, redis) {
  const desks = ROLES.map((role) => new Member(service, role));
  const members = [...desks, redisMember(redis)];
  return {
    members,
    isUp: () => members.every((one) => one.isUp),
    apiUrls: () =>
      desks
        .filter((one) => one.role === "api" && one.isUp)
        .map((one) => one.url),
    stop: (signal, role) =>
      Promise.all(
        desks
          .filter((one) => !role || one.role === role)
          .map((one) => one.stop(signal)),
      ),
  };
}
