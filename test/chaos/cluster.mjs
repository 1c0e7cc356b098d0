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

  kill() {
    return this.#end("SIGKILL");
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

/** The run's Redis, which stays away for `outage` ms when it is killed. */
class RedisMember {
  role = "redis";
  isUp = true;
  crashes = [];
  #server;
  #stopping = new AbortController();
  #restarting;

  constructor(server) {
    this.#server = server;
  }

  kill(outage) {
    this.#restarting = this.#restart(outage);
    return this.#restarting;
  }

  async #restart(outage) {
    this.isUp = false;
    await this.#server.kill();
    await sleep(outage, undefined, { signal: this.#stopping.signal });
    await this.#server.start();
    this.isUp = true;
  }

  /** Sees to it that no Redis starts after the run has ended. */
  async stop() {
    this.#stopping.abort();
    await this.#restarting?.catch(() => {});
  }
}

export function startCluster(service, server) {
  const members = [
    ...ROLES.map((role) => new Member(service, role)),
    new RedisMember(server),
  ];
  const having = (role) => members.filter((one) => !role || one.role === role);
  return {
    members,
    isUp: () => members.every((one) => one.isUp),
    apiUrls: () => having("api").flatMap((one) => (one.isUp ? one.url : [])),
    stop: (signal, role) =>
      Promise.all(having(role).map((one) => one.stop(signal))),
  };
}
