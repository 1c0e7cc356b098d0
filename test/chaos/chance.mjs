import { seededRandom } from "../fakes/faults.mjs";

/** Each part of a run draws from a stream of its own, so that timing does not change its choices. */
export function chanceOf(seed, stream) {
  const random = seededRandom(seed * 1_000_003 + stream);
  const below = (limit) => Math.floor(random() * limit);
  return {
    below,
    odds: (share) => random() < share,
    pick: (list) => list[below(list.length)],
    shuffled: (list) =>
      list
        .map((item) => ({ item, place: random() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
