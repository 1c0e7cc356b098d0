import { defineConfig } from "vitest/config";

// A test file's name and folder give its tier:
//   unit          NAME.unit.test.ts starts no other program, so it has no Redis
//   slow          NAME.slow.test.ts, and the folders that work through the built command or a browser
//   integration   the rest: operations, workers and chat, on a real Redis
const UNIT = "test/**/*.unit.test.ts";
const SLOW = [
  "test/**/*.slow.test.ts",
  "test/{acceptance,cli,examples}/**/*.test.ts",
  "test/adapters/{agent,metrics,web}/**/*.test.ts",
];

const tier = (name, test) => ({ extends: true, test: { name, ...test } });

export default defineConfig({
  test: {
    maxWorkers: 3,
    // Many tests start real processes, so these only catch a hang.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    projects: [
      tier("unit", {
        include: [UNIT],
        setupFiles: ["test/support/no-programs.ts"],
        // Loading the source anew for each file would take longer than the tests do.
        isolate: false,
      }),
      tier("integration", {
        include: ["test/**/*.test.ts"],
        exclude: [UNIT, ...SLOW, "**/node_modules/**"],
      }),
      tier("slow", { include: SLOW, exclude: [UNIT] }),
    ],
  },
});
