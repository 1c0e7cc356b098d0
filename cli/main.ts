#!/usr/bin/env node
// This file has no static imports: if one failed, a hook would exit 1 and the agent would run the tool.

/** A coding agent runs the tool after any exit code but 2, so every way to fail leads here. */
function refuse(error: unknown): never {
  const cause = error instanceof Error ? error.message : String(error);
  try {
    const { writeSync } = process.getBuiltinModule("node:fs");
    writeSync(2, `Decision Desk: ${cause}\n`);
  } finally {
    process.exit(2);
  }
}

async function runHook(args: string[]): Promise<void> {
  process.on("uncaughtException", refuse).on("unhandledRejection", refuse);
  process.on("beforeExit", () => refuse("The hook ended with no verdict."));
  let stop: (why: Error) => void = refuse;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () =>
      stop(new Error(`The hook was stopped by ${signal}.`)),
    );
  }
  const { answerEvent } = await import("./commands/hook/event.ts");
  const code = await answerEvent(args, (waiting) => {
    stop = (why) => waiting.abort(why);
  });
  process.exit(code);
}

const INTERACTIVE_FLAGS = [
  "--install",
  "--uninstall",
  "--cover-worktree",
  "--help",
  "-h",
];
// Without a listener this signal opens Node's debugger, and a sandboxed command can send signals.
process.on("SIGUSR1", () => {});

const [command, ...args] = process.argv.slice(2);

if (
  command === "hook" &&
  !args.some((arg) => INTERACTIVE_FLAGS.includes(arg))
) {
  runHook(args).catch(refuse);
} else {
  import("./program.ts").then(({ run }) => run(process.argv));
}
