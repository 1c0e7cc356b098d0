import { defineConfig } from "vitest/config";

// A test file's name gives its tier:
//   NAME.unit.test.ts   starts no other program, so it has no Redis
//   NAME.test.ts        may start Redis, the built command or a browser
//   NAME.slow.test.ts   installs packages, or sits through crashes and outages
const UNIT = "test/**/*.unit.test.ts";
const SLOW = "test/**/*.slow.test.ts";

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
        exclude: [UNIT, SLOW, "**/node_modules/**"],
      }),
      tier("slow", { include: [SLOW] }),
    ],
  },
});
