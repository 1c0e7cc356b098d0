import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/agents/*.agents.ts"],
    reporters: ["verbose"],
    testTimeout: 300_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
  },
});
