/** Runs `work` one at a time. All who ask during one run share the next, so each is answered by a run that began after it asked. */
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
