// Plays seeded sequences, and shrinks those that break a promise.
import { seededRandom } from "../fakes/faults.mjs";
import { startRedis } from "../support/redis.mjs";
import { Generator } from "./generate.ts";
import type { Model, Violation } from "./model.ts";
import { Player } from "./player.ts";
import { startProduct } from "./product.ts";
import { describeSequence, type Sequence, type Step } from "./steps.ts";
import type { Policy } from "./world.ts";

const SEQUENCE_LENGTH = 30;

export interface Found extends Violation {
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
  onProgress?: (steps: number) => void;
}

/** Plays until `next` has no more steps or a promise is broken. */
async function play(
  server: string,
  policy: Policy,
  next: (model: Model) => Step | undefined,
) {
  const product = await startProduct(server);
  const player = new Player(product, policy);
  const { model } = player;
  const steps: Step[] = [];
  try {
    while (model.violations.length === 0) {
      const step = next(model);
      if (!step) break;
      steps.push(step);
      await player.play(step);
    }
    await player.finish();
  } catch (error) {
    const { message, stack = "" } = error as Error;
    model.fail(`An error was thrown: ${message.slice(0, 60)}`, stack);
  } finally {
    await product.close();
  }
  return { model, sequence: { policy, steps } };
}

function playRandom(server: string, random: () => number, length: number) {
  const generator = new Generator(random);
  const planned: Step[] = [];
  let left = length;
  return play(server, generator.policy, (model) => {
    if (left-- === 0) return undefined;
    while (planned.length === 0) planned.push(...generator.next(model));
    return planned.shift();
  });
}

const OPTIONS = "key again named acceptsEdits via twice card withReceipt late";

/** Each run of steps left out, the longest first, and then each option of a step. */
function* simplerThan(steps: Step[]) {
  for (const size of [8, 4, 2, 1])
    for (let start = steps.length - size; start >= 0; start -= size)
      yield steps.toSpliced(start, size);
  for (const [index, step] of steps.entries())
    for (const option of OPTIONS.split(" "))
      if (step[option])
        yield steps.with(index, { ...step, [option]: undefined });
}

async function shrink(server: string, found: Found): Promise<Found> {
  for (const steps of simplerThan(found.sequence.steps)) {
    const { model, sequence } = await play(server, found.sequence.policy, () =>
      steps.shift(),
    );
    const same = model.violations.find(({ kind }) => kind === found.kind);
    if (same) return shrink(server, { ...found, ...same, sequence });
  }
  return found;
}

export async function search(options: Options) {
  const server = await startRedis({ socket: true });
  const found = new Map<string, Found>();
  const reached = new Map<string, number>();
  let steps = 0;
  try {
    for (let index = 0; steps < options.steps; index++) {
      const { model, sequence } = await playRandom(
        server.url,
        seededRandom(options.seed * 1_000_003 + index),
        Math.min(SEQUENCE_LENGTH, options.steps - steps),
      );
      steps += sequence.steps.length;
      options.onProgress?.(steps);
      for (const name of model.reached)
        reached.set(name, (reached.get(name) ?? 0) + 1);
      for (const violation of model.violations) {
        const first = { ...violation, afterSteps: steps, times: 0, sequence };
        const known = found.get(violation.kind) ?? first;
        found.set(violation.kind, { ...known, times: known.times + 1 });
      }
      if (found.size > 0 && !options.keepGoing) break;
    }
    const violations: Found[] = [];
    for (const one of found.values())
      violations.push(await shrink(server.url, one));
    return { steps, reached, violations };
  } finally {
    await server.close();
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
