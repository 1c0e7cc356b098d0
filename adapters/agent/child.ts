import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";

export interface Exit {
  /** As in a shell: 128 and up for a signal, 127 for a missing program. */
  code: number;
  /** Why the program never started. */
  error?: string;
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("exit", (code, signal) => {
      resolve({ code: signal ? exitCodeFor(signal) : (code ?? 1) });
    });
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (child.pid !== undefined) return;
      const program = JSON.stringify(child.spawnfile);
      resolve(
        code === "ENOENT"
          ? { code: 127, error: `The program ${program} was not found.` }
          : { code: 126, error: `${program} cannot be started (${code}).` },
      );
    });
  });
}

/** Starts a child, and passes this process's signals on to it until it exits. */
export function supervise<Child extends ChildProcess>(start: () => Child) {
  let child: Child | undefined;
  const forward = (signal: NodeJS.Signals) => {
    // A terminal sends Ctrl-C to the child itself, and a second one makes many programs quit uncleanly.
    if (signal !== "SIGINT" || ![0, 1, 2].some(isatty)) child?.kill(signal);
  };
  // Listen first, or an early signal would end this process and leave the child running.
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  const stopListening = () => {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
  };
  try {
    child = start();
  } catch (error) {
    stopListening();
    throw error;
  }
  return { child, ended: exitOf(child).finally(stopListening) };
}
