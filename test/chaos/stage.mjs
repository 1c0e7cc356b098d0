import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startDiscord, startSlack, startTelegram } from "../fakes/index.mjs";
import { makeService } from "../support/service.mjs";
import { breakBuild } from "./broken-build.mjs";
import { Cards } from "./cards.mjs";
import { startCluster } from "./cluster.mjs";
import { Gate } from "./gate.mjs";
import { withDefaults } from "./options.mjs";
import { startRuntime } from "./runtime.mjs";
import { startStore } from "./store.mjs";
import {
  AGENT,
  addChannels,
  KEEPER,
  PEOPLE,
  policyFile,
  teamFile,
} from "./team.mjs";
import { startReceiver } from "./webhooks.mjs";

const FAKES = {
  slack: startSlack,
  discord: startDiscord,
  telegram: startTelegram,
};
/** Only a hang takes this long. */
const LONGEST_WAIT = 180_000;

/** What the parts of a run share. Once it is aborted, every wait in it throws. */
export function newRun(options) {
  const aborter = new AbortController();
  const { signal } = aborter;
  const counts = {};

  /** Resolves with the first truthy value of `look`. Hundreds wait at once, so each looks ever less often. */
  async function until(look, what) {
    const deadline = Date.now() + LONGEST_WAIT;
    for (let wait = 15; Date.now() < deadline; wait = Math.min(wait * 2, 200)) {
      signal.throwIfAborted();
      const found = await look();
      if (found) return found;
      await sleep(wait);
    }
    throw new Error(`Gave up waiting for ${what.call?.() ?? what}.`);
  }

  const run = {
    options: withDefaults(options),
    calls: new Map(),
    /** The calls that met a limit. */
    credits: [],
    trials: [],
    gaps: [],
    /** When workers were frozen: `{ from, to }`. */
    freezes: [],
    /** Of the calls' connectors: `{ connector, sentAt, at }`. */
    pauses: [],
    /** The keys of the P0s about lost history that have been seen. */
    alarms: new Set(),
    /** The changes so far to the policy and the team. */
    files: { blocked: [], removed: [], demoted: [] },
    gate: new Gate((time) => run.sleep(time)),
    /** How many calls are known to have a hold. */
    held: 0,
    isStormy: false,
    counts,
    count(name, more = 1) {
      counts[name] = (counts[name] ?? 0) + more;
    },
    signal,
    abort: (reason) => aborter.abort(reason),
    until,
    sleep: (time) => sleep(time, undefined, { signal }),

    /** Whole, since a process may start at any moment. */
    write(name, text) {
      const path = join(run.service.dir, name);
      run.service.write(`${name}.new`, text);
      renameSync(`${path}.new`, path);
    },

    /** Repeats a command until it succeeds, or `isEnough` says so of its error. Gives what it printed. */
    async desk(args, isEnough = () => false) {
      let last;
      const attempt = async () => {
        if (last) await run.sleep(1000);
        last = await run.service.desk(args);
        return last.code === 0 || isEnough(last.stderr);
      };
      await until(attempt, () => `desk ${args[0]} ${args[1]}: ${last.stderr}`);
      return last.stdout;
    },
  };
  return run;
}

/** Starts the fakes, Redis and the service. How to end each goes into `closers` as soon as it runs. */
export async function setStage(run, closers) {
  const { platforms, broken } = run.options;
  Object.assign(run, { fakes: {}, cards: {}, tokens: {} });
  const env = {};
  for (const name of platforms) {
    const fake = await FAKES[name]();
    closers.push(fake.close);
    run.fakes[name] = fake;
    run.cards[name] = new Cards(fake);
    Object.assign(env, fake.env);
  }
  addChannels(run.fakes);
  run.receiver = await startReceiver(run);
  closers.push(run.receiver.close);
  run.store = await startStore(run);
  closers.push(run.store.close);
  const service = await makeService({
    env: { ...env, ...run.store.env, WEBHOOK_SECRET: run.receiver.secret },
  });
  run.service = service;
  closers.push(service.close);
  run.write("policy.yaml", policyFile(run.files));
  run.write("desk.yaml", teamFile(run));
  if (broken.length > 0) service.program = breakBuild(service.dir, broken);

  const issue = (flag) => async (name) => {
    run.tokens[name] = await service.token(flag, name);
  };
  await Promise.all([
    ...[AGENT, KEEPER].map(issue("--agent")),
    ...PEOPLE.map(issue("--person")),
  ]);
  const cluster = startCluster(service, platforms.length > 0);
  run.cluster = cluster;
  closers.push(() => cluster.stop("SIGKILL"));
  run.runtime = startRuntime(run);
  closers.push(run.runtime.close);
  await run.until(cluster.isUp, () =>
    cluster.members
      .filter(({ isUp }) => !isUp)
      .map(({ role, output }) => `${role} to start: ${output}`),
  );
}
