// The schemas of what a hook says about the place where its agent works.

import { z } from "zod";
import { optional } from "../input/fields.ts";
import { MAX_LISTED, MAX_WORKTREES } from "./call.ts";

const label = z.string().max(500);
const prose = z.string().max(20_000);

const folder = z
  .string()
  .max(4096)
  .regex(
    /^(?:\/|[A-Za-z]:[/\\]|\\\\)/,
    "must be an absolute path, such as /home/dev/shop",
  );

const script = z.strictObject({
  name: z.string().max(4096),
  text: optional(prose),
  version: optional(label),
});

const count = z.int().nonnegative();
const lines = { added: count, removed: count };

const push = z.strictObject({
  pin: label.describe("Changes whenever what would be sent does."),
  branch: optional(prose),
  after: optional(label).describe(
    "An earlier command of the line that will change what is sent.",
  ),
  commit: optional(label),
  count: optional(count),
  subjects: optional(z.array(prose).max(MAX_LISTED)),
  behind: optional(count),
  stat: optional(
    z.strictObject({
      files: count,
      ...lines,
      largest: z
        .array(z.strictObject({ path: prose, ...lines }))
        .max(MAX_LISTED),
    }),
  ),
});

export const workspace = z.strictObject({
  root: folder.describe("The project's top folder."),
  home: optional(folder).describe("The user's home folder."),
  branch: optional(label)
    .transform((given) => given || undefined)
    .describe("The branch that is checked out, if that is certain."),
  repository: optional(folder).describe(
    "The same in every worktree: the main checkout, or the git folder if there is none.",
  ),
  checkouts: optional(z.array(folder).max(MAX_WORKTREES)).describe(
    "The tops of the checkouts of other repositories that the call works in. A grant for a folder is for one of these.",
  ),
  worktrees: optional(z.array(folder).max(MAX_WORKTREES)).describe(
    "The repository's other checkouts, which count as the workspace too.",
  ),
  remotes: optional(z.record(label, z.string().max(4096))).describe(
    "The address that each remote is pushed to, without credentials.",
  ),
  push_remote: optional(label).describe(
    "The remote that `git push` uses on this branch if it is given none.",
  ),
  diverted_pushes: optional(z.array(prose).max(1000)).describe(
    "From a hook: the names that the command pushes to, and that git may send as a tag or to another branch.",
  ),
  agent_folder: optional(folder).describe(
    "Where the agent keeps its settings, plans and memory.",
  ),
  processes: optional(z.array(z.int().positive()).max(1000)).describe(
    "From a hook: the process ids in the command that the session's own commands started.",
  ),
  process_searches: optional(z.array(prose).max(1000)).describe(
    "From a hook: the command's searches, such as `port 3000`, that find only such processes.",
  ),
  sandboxed: optional(z.boolean()).describe(
    "The command will run in the desk's sandbox. Set it only if it will.",
  ),
  checkpoint: optional(z.strictObject({ covers: z.array(folder) })).describe(
    "From a hook: the paths that the command would lose, and a checkpoint holds.",
  ),
  links: optional(z.record(folder, folder)).describe(
    "From a hook: the real path of each file that is named through a link.",
  ),
  scripts: optional(z.array(script).max(20)).describe(
    "From a hook: the scripts and tasks that the command would run.",
  ),
  pushes: optional(z.array(push).max(1000)).describe(
    "From a hook: what each push of a held command would send.",
  ),
});

/** What a hook sends to learn a shell command's plan. */
export const planRequest = z.strictObject({
  command: z.string(),
  cwd: folder,
  workspace,
  variables: optional(z.array(z.string()).max(10_000)).describe(
    "The names in the command's environment. With them, the answer has the sandbox's rules.",
  ),
  signs_commits: optional(z.boolean()),
});
export type PlanRequest = z.output<typeof planRequest>;
