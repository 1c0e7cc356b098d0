/** Cuts text to a length, with a mark that says so. Half of a surrogate pair is not valid text. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text.toWellFormed();
  const start = text.slice(0, length - 1).replace(/\p{Cs}$/u, "");
  return `${start.toWellFormed()}…`;
}
