// Runs before each unit test. Every Redis in the tests is a started program, so none gets past this.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

function refuse() {
  throw new Error(
    'A unit test starts no program, such as Redis or desk. Take ".unit" out of the file\'s name.',
  );
}

for (const name of Object.keys(childProcess)) {
  if (/^(spawn|exec|fork)/.test(name)) childProcess[name] = refuse;
}
syncBuiltinESMExports();
