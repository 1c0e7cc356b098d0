/**
 * Wraps `work` so that its runs never overlap. All callers during one run share the next, so each
 * gets the result of a run that began after it called.
 */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  let latest: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (!next) {
      next = latest.then(() => {
        next = undefined;
        return work();
      });
      latest = next.catch(() => {});
    }
    return next;
  };
}
