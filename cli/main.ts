#!/usr/bin/env node
const { run } = await import("./program.ts");
await run(process.argv);
