import { defineConfig } from "vitest/config";

// A test file's name gives its tier. `npm test` runs the first two, and `npm run test:long` the third.
//   unit          NAME.unit.test.ts starts no other program, so it has no Redis
//   integration   NAME.test.ts has a real Redis, and may run the built command or a browser
//   long          NAME.long.test.ts must wait for real time, restart servers or install the package
const UNIT = "test/**/*.unit.test.ts";
const LONG = "test/**/*.long.test.ts";

const tier = (name, test) => ({ extends: true, test: { name, ...test } });

export default defineConfig({
  test: {
    maxWorkers: 3,
    // Loading the source anew for each file would take longer than many files' tests do.
    isolate: false,
    server: { deps: { external: [/\/dist\//] } },
    // Many tests start real processes, so these only catch a hang.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    projects: [
      tier("unit", {
        include: [UNIT],
        setupFiles: ["test/support/no-programs.ts"],
      }),
      tier("integration", {
        include: ["test/**/*.test.ts"],
        exclude: [UNIT, LONG, "**/node_modules/**"],
      }),
      tier("long", { include: [LONG] }),
    ],
  },
});
