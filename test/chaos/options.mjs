export const PLATFORMS = ["slack", "discord", "telegram"];

/** What is not given follows from the number of kills, so that `kills: 0` is a run without blows. */
export function withDefaults(given) {
  const { holds = 10_000, kills = 100, restores = 0 } = given;
  const share = (part) => Math.ceil(kills * part);
  return {
    holds,
    kills,
    restores,
    cuts: kills,
    freezes: share(1 / 2),
    failovers: restores > 0 ? 0 : share(1 / 10),
    fills: share(1 / 20),
    changes: share(1 / 2),
    archivings: share(1 / 20),
    platforms: PLATFORMS,
    atOnce: 100,
    broken: [],
    seed: 1,
    minutes: 30,
    ...given,
  };
}
