// Which of many like calls differ where the rest agree. It only orders them: all are shown.
import type { Json } from "../input/json.ts";

/** A trait is odd if at most this share of the calls has it, and most have one other. */
const RARE = 0.1;
/** A number or a length is odd when it is this many times the usual, or that much less. */
const FAR = 3;

const DOMAIN = /(?:@|:\/\/)([\w.-]{1,255})/g;

function sizeOf(value: Json | undefined): number {
  if (typeof value === "number") return Math.abs(value);
  // Short texts, such as names, vary a great deal in length.
  return (JSON.stringify(value)?.length ?? 0) + 20;
}

/** Ways to sort values into classes, from the finest. */
function traitsOf(values: (Json | undefined)[]): string[][] {
  const texts = values.map((value) => JSON.stringify(value) ?? "");
  const sizes = values.map(sizeOf);
  const usual = sizes.toSorted((a, b) => a - b)[sizes.length >> 1] ?? 0;
  const domainsIn = (text: string) =>
    new Set([...text.matchAll(DOMAIN)].map(([, name]) => name?.toLowerCase()));
  return [
    texts,
    texts.map((text) => text.replace(/\d+/g, "0")),
    texts.map((text) => [...domainsIn(text)].sort().join()),
    values.map((one) => (Array.isArray(one) ? `${one.length}` : typeof one)),
    sizes.map((size) => `${size > usual * FAR} ${size < usual / FAR}`),
  ];
}

/** For each call, how rare its class is, from 0 to 1. */
function rarities(classes: string[]): number[] {
  const counts = new Map<string, number>();
  for (const one of classes) counts.set(one, (counts.get(one) ?? 0) + 1);
  const others = classes.length - Math.max(...counts.values());
  const isAgreed = others <= classes.length / 3;
  return classes.map((one) => {
    const count = counts.get(one) ?? 0;
    const isRare = count <= Math.max(classes.length * RARE, 1);
    return isAgreed && isRare && classes.length > 2 ? 1 / count : 0;
  });
}

export interface OutlierScore {
  /** 0 for a call like the rest. */
  score: number;
  /** The names of the values in which it stands out. */
  names: string[];
}

export function outlierScores(calls: Map<string, Json>[]): OutlierScore[] {
  const oddities = calls.map((): OutlierScore => ({ score: 0, names: [] }));
  for (const name of new Set(calls.flatMap((call) => [...call.keys()]))) {
    const byTrait = traitsOf(calls.map((call) => call.get(name))).map(rarities);
    for (const [index, oddity] of oddities.entries()) {
      const score = byTrait.reduce((sum, all) => sum + (all[index] ?? 0), 0);
      if (score === 0) continue;
      oddity.score += score;
      oddity.names.push(name);
    }
  }
  return oddities;
}
