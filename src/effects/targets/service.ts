// Recognises a command that runs a job on a compute service.
import type { Command } from "../commands/command.ts";
import { asOnHost, namesRisk } from "../commands/tasks.ts";
import { TARGETS } from "./target.ts";
import { textsOf } from "./words.ts";

/** The service's name, and the files and variables that its program needs to sign in. */
export function serviceOf({ program, args }: Command) {
  if (!args) return undefined;
  // A sentence, such as a run's notes, is no job's name.
  const names = textsOf(args.operands).filter((text) => !/\s/.test(text));
  const words = [program, ...args.subcommands, ...names];
  const start = `${words.join(" ")} `;
  for (const [name, { jobs, needs = [] }] of Object.entries(TARGETS.services)) {
    const job = jobs.find((one) => start.startsWith(`${one} `));
    // A job that is named like a deploy or a deletion is more than a job.
    if (job && !namesRisk(start.slice(job.length).split(" ").map(asOnHost)))
      return { name, needs };
  }
  return undefined;
}
