// Finds the calls in a batch that differ where the others agree. This only orders and marks them:
// every call is still shown.

import type { Json } from "../input/json.ts";

/** A class is rare if at most this fraction of the calls is in it. */
const RARE = 0.1;
/** A number or a length stands out if it is this many times larger or smaller than the median. */
const FAR = 3;

const DOMAIN = /(?:@|:\/\/)([\w.-]{1,255})/g;

function sizeOf(value: Json | undefined): number {
  if (typeof value === "number") return Math.abs(value);
  // The padding keeps short texts, such as names, from standing out by their length.
  return (JSON.stringify(value)?.length ?? 0) + 20;
}

function domainsIn(value: Json | undefined): string {
  const found = [...(JSON.stringify(value) ?? "").matchAll(DOMAIN)];
  const names = new Set(found.map(([, name]) => name?.toLowerCase()));
  return [...names].sort().join();
}

/** Several ways to sort values into classes: by text, text without digits, domains, type and size. */
function classifications(values: (Json | undefined)[]): string[][] {
  const texts = values.map((value) => JSON.stringify(value) ?? "");
  const sizes = values.map(sizeOf);
  const usual = sizes.toSorted((a, b) => a - b)[sizes.length >> 1] ?? 0;
  return [
    texts,
    texts.map((text) => text.replace(/\d+/g, "0")),
    values.map(domainsIn),
    values.map((one) => (Array.isArray(one) ? `${one.length}` : typeof one)),
    sizes.map((size) => `${size > usual * FAR} ${size < usual / FAR}`),
  ];
}

function countsOf(classes: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const one of classes) counts.set(one, (counts.get(one) ?? 0) + 1);
  return counts;
}

/** 1 for a call whose domain no other has, if few are like that. Mail spreads over several large providers, so no class has most calls. */
function loneDomains(values: (Json | undefined)[]): number[] {
  const domains = values.map(domainsIn);
  const counts = countsOf(domains);
  const lone = domains.map((one) => Number(counts.get(one) === 1));
  const areFew = lone.filter(Boolean).length <= values.length * RARE;
  return areFew ? lone : [];
}

/** For each call, how rare its class is, from 0 to 1. All are 0 unless most calls share one class. */
function rarities(classes: string[]): number[] {
  const counts = countsOf(classes);
  const others = classes.length - Math.max(...counts.values());
  const isAgreed = others <= classes.length / 3;
  return classes.map((one) => {
    const count = counts.get(one) ?? 0;
    const isRare = count <= Math.max(classes.length * RARE, 1);
    return isAgreed && isRare && classes.length > 2 ? 1 / count : 0;
  });
}

/** For each call, a score that is 0 if it is like the rest, and the names of the values in which it stands out. */
export function outlierScores(calls: Map<string, Json>[]) {
  const outliers = calls.map(() => ({ score: 0, names: [] as string[] }));
  for (const name of new Set(calls.flatMap((call) => [...call.keys()]))) {
    const values = calls.map((call) => call.get(name));
    const scores = [
      ...classifications(values).map(rarities),
      loneDomains(values),
    ];
    for (const [index, outlier] of outliers.entries()) {
      const score = scores.reduce((sum, all) => sum + (all[index] ?? 0), 0);
      if (score === 0) continue;
      outlier.score += score;
      outlier.names.push(name);
    }
  }
  return outliers;
}
