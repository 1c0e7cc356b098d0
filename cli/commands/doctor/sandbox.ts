import { checkpointProblem } from "../../../adapters/agent/checkpoints/checkpoint.ts";
import type {
  Installation,
  Installer,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { settingAt } from "../../../adapters/agent/hooks/hooks-file.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { readSettings } from "../../settings.ts";
import type { Credentials } from "../hook/credentials.ts";
import {
  sandboxFiles,
  sandboxProblem,
  whyRedisIsExposed,
} from "../hook/sandbox.ts";

interface Subject {
  title: string;
  installer: Installer;
  hook: Installation;
  /** The command that installs this hook again. */
  install: string;
}

function checkConfinement(subject: Subject, { sandbox }: Credentials): Check {
  const { title, installer, hook, install } = subject;
  const name = `${title} sandbox`;
  const found = "off, so an allowed command can do all that you can";
  const fix = `Run ${install.replace(" --http", "")}`;
  if (!sandbox) return warned(name, found, fix);
  const problem = sandboxProblem(sandbox.program);
  if (problem) return failed(name, problem.cause, problem.fix);
  const stale = sandboxFiles(installer, sandbox.runner).find(
    ({ file, text }) => textOrEmpty(file) !== text,
  );
  if (stale)
    return failed(name, `${stale.file} is missing or out of date`, fix);
  const { key, value } = installer.runnerSetting ?? {};
  if (key && settingAt(hook.text, key) !== value?.())
    return failed(name, `${hook.file} does not set ${key} to it`, fix);
  const exposed = whyRedisIsExposed(readSettings());
  if (exposed) return warned(name, exposed.cause, exposed.fix);
  return passed(
    name,
    "a canary could not read the desk's files or write outside",
  );
}

/** Whether the hook's commands are confined, and their workspace saved. */
export async function checkSandbox(
  subject: Subject,
  credentials: Credentials,
): Promise<Check[]> {
  const checks = [checkConfinement(subject, credentials)];
  const { root, home } = workspaceAt(process.cwd());
  const takesCheckpoints = credentials.sandbox !== undefined && root !== home;
  const problem = takesCheckpoints && (await checkpointProblem(root));
  if (!problem) return checks;
  const found =
    "none can be taken, so each command that would lose a file is asked about";
  return [...checks, warned(`${subject.title} checkpoints`, found, problem)];
}
