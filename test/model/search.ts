// Plays seeded sequences, and shrinks those that break a promise.
import { chanceOf } from "../chaos/chance.mjs";
import { startRedis } from "../support/redis.mjs";
import { type Chance, Choices } from "./choices.ts";
import type { Model } from "./model.ts";
import { chooseMoves } from "./moves.ts";
import { Player } from "./player.ts";
import { startProduct } from "./product.ts";
import { describeSequence, type Sequence, type Step } from "./steps.ts";
import type { Policy } from "./world.ts";

const SEQUENCE_LENGTH = 30;
/** Each sequence has a Redis to itself. While it waits for that, the others go on. */
const AT_ONCE = 6;

export interface Found {
  kind: string;
  detail: string;
  /** How many steps of the run it took to find, and how many sequences ended so. */
  afterSteps: number;
  times: number;
  sequence: Sequence;
}

export interface Options {
  steps: number;
  seed: number;
  /** Go on after a violation, and give one sequence for each kind. */
  keepGoing?: boolean;
  shrink?: boolean;
  /** How many steps pass between two readings of the audit and Activity. */
  reportsEvery?: number;
  onProgress?: (steps: number) => void;
}

/** Plays until `next` has no more steps or a promise is broken. */
async function play(
  server: string,
  policy: Policy,
  next: (model: Model) => Step | undefined,
  reportsEvery = 1,
) {
  const product = await startProduct(server);
  const player = new Player(product, policy);
  const { model } = player;
  const steps: Step[] = [];
  try {
    while (model.violations.size === 0) {
      const step = next(model);
      if (!step) break;
      steps.push(step);
      await player.play(step);
      if (steps.length % reportsEvery === 0) await player.checkReports();
    }
    await player.finish();
  } catch (error) {
    const { message, stack = "" } = error as Error;
    model.fail(`An error was thrown: ${message.slice(0, 60)}`, stack);
  } finally {
    await product.close();
  }
  const broken = new Map([...model.violations, ...model.untrueRows]);
  return { broken, reached: model.reached, sequence: { policy, steps } };
}

function playRandom(server: string, chance: Chance, options: Options) {
  const choose = new Choices(chance);
  const planned: Step[] = [];
  let left = SEQUENCE_LENGTH;
  function next(model: Model) {
    if (left === SEQUENCE_LENGTH) choose.addMoves(chooseMoves(choose, model));
    if (left-- === 0) return undefined;
    while (planned.length === 0) planned.push(...choose.steps());
    return planned.shift();
  }
  return play(server, choose.policy, next, options.reportsEvery);
}

const OPTIONS =
  "key again named acceptsEdits via twice card withReceipt late atTerminal prompted";

/** Leaves out runs of steps, the longest first, and then their options, while the violation stays. */
async function shrink(server: string, found: Found): Promise<Found> {
  let best = found;
  async function attempt(steps: Step[]) {
    const { broken, sequence } = await play(server, found.sequence.policy, () =>
      steps.shift(),
    );
    const detail = broken.get(found.kind);
    if (detail !== undefined) best = { ...found, detail, sequence };
  }
  for (const size of [8, 4, 2, 1, 2, 1]) {
    for (let at = best.sequence.steps.length - size; at >= 0; at -= size)
      await attempt(best.sequence.steps.toSpliced(at, size));
  }
  for (let index = 0; index < best.sequence.steps.length; index++) {
    for (const option of OPTIONS.split(" ")) {
      const { steps } = best.sequence;
      if (steps[index]?.[option])
        await attempt(
          steps.with(index, { ...steps[index], [option]: undefined }),
        );
    }
  }
  return best;
}

export async function search(options: Options) {
  const servers = await Promise.all(
    Array.from({ length: AT_ONCE }, () => startRedis({ socket: true })),
  );
  const found = new Map<string, Found>();
  const reached = new Map<string, number>();
  let steps = 0;
  let sequences = 0;
  const isOver = () =>
    steps >= options.steps || (found.size > 0 && !options.keepGoing);
  try {
    while (!isOver()) {
      const played = await Promise.all(
        servers.map(({ url }) =>
          playRandom(url, chanceOf(options.seed, sequences++), options),
        ),
      );
      for (const { broken, sequence, reached: names } of played) {
        steps += sequence.steps.length;
        for (const name of names)
          reached.set(name, (reached.get(name) ?? 0) + 1);
        for (const [kind, detail] of broken) {
          const first = { kind, detail, afterSteps: steps, times: 0, sequence };
          const known = found.get(kind) ?? first;
          found.set(kind, { ...known, times: known.times + 1 });
        }
      }
      options.onProgress?.(steps);
    }
    const violations: Found[] = [];
    const unshrunk = [...found.values()];
    while (options.shrink !== false && unshrunk.length > 0) {
      const some = unshrunk.splice(0, AT_ONCE);
      const shrunk = some.map((one, index) => shrink(servers[index].url, one));
      violations.push(...(await Promise.all(shrunk)));
    }
    return { steps, reached, violations: [...violations, ...unshrunk] };
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

export function describeFound(found: Found, seed: number): string {
  const { kind, detail, afterSteps, times, sequence } = found;
  return [
    `${kind}${detail && ` (${detail.trim()})`}`,
    `  Seed ${seed}, first after ${afterSteps} steps, ${times} in all.`,
    describeSequence(sequence),
  ].join("\n");
}
