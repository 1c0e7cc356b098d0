export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Milliseconds that `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs each measure once to warm up, then all in turn, and gives each one's median. */
export async function inTurn(measures, rounds = 5) {
  const entries = Object.entries(measures).map(([name, measure]) => ({
    name,
    measure,
    results: [],
  }));
  for (const { measure } of entries) await measure();
  for (let round = 0; round < rounds; round++) {
    for (const { measure, results } of entries) results.push(await measure());
    entries.reverse();
  }
  return Object.fromEntries(
    entries.map(({ name, results }) => [name, median(results)]),
  );
}

/** Runs `work(n)` for each n below `count`, this many at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

export const figure = (value) =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** One line of the result. A goal is `{ atLeast }` or `{ atMost }`. */
export function report(name, value, { atLeast, atMost, from = "" } = {}) {
  const isMet =
    value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const bound = atLeast === undefined ? `<= ${atMost}` : `>= ${atLeast}`;
  const hasGoal = (atLeast ?? atMost) !== undefined;
  const goal = hasGoal ? `${isMet ? "meets" : "MISSES"} ${bound}` : "";
  console.log(
    `  ${name.padEnd(54)} ${figure(value).padStart(7)}  ${goal.padEnd(14)} ${from}`.trimEnd(),
  );
}
