export interface Periodic {
  /** Starts a run now, unless one is under way, and resolves when that run ends. */
  runNow(): Promise<void>;
  /** Starts no more runs, and resolves when the one under way has ended. */
  stop(): Promise<void>;
}

/**
 * Runs `work` every `intervalMs` until it is stopped. Runs never overlap, a run that fails does
 * not stop the next, and the timer does not keep the process alive.
 */
export function runPeriodically(
  intervalMs: number,
  work: () => unknown,
  onError: (error: unknown) => void,
): Periodic {
  let running: Promise<void> | undefined;
  let isStopped = false;

  async function run() {
    try {
      await work();
    } catch (error) {
      onError(error);
    }
  }

  async function runNow() {
    if (isStopped) return;
    running ??= run().finally(() => {
      running = undefined;
    });
    await running;
  }

  const timer = setInterval(runNow, intervalMs).unref();
  return {
    runNow,
    async stop() {
      isStopped = true;
      clearInterval(timer);
      await running;
    },
  };
}
