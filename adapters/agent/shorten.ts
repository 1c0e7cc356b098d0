/** Fits an explanation into one of the desk's limits. Arguments are never shortened. */
export function shorten(text: string | undefined, limit: number) {
  if (!text) return undefined;
  const fitted = text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
  // Half of a surrogate pair, which a cut can leave, is not valid text.
  return fitted.replace(/\p{Surrogate}/gu, "\uFFFD");
}
