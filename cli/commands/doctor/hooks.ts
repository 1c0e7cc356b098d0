import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type {
  CodingAgent,
  Installation,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  type Check,
  failed,
  hasFailure,
  passed,
  warned,
} from "../../../src/config/check.ts";
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import {
  credentialsFile,
  credentialsFiles,
  readCredentials,
} from "../hook/credentials.ts";
import { isTracked } from "../hook/git.ts";
import {
  installationsAt,
  installationsIn,
  type Project,
  placesWithHook,
  projectAt,
} from "../hook/project.ts";
import { hasGitHook, needsGitHook } from "../hook/worktrees.ts";
import { probeHook } from "./hook-call.ts";
import { checkSandbox } from "./sandbox.ts";

interface Subject {
  name: string;
  agent: CodingAgent;
  installer: Installer;
  project: Project;
}

function installCommand({ agent }: Subject, hook?: Installation): string {
  const isHttp = hook && "url" in hook.handler;
  return `desk hook ${agent.name} --install${hook?.isUsers ? " --user" : ""}${isHttp ? " --http" : ""}`;
}

/** Outside git, the project is the nearest folder that has a hook. */
function projectAround(installer: Installer, folder: string): Project {
  const project = projectAt(folder);
  if (project.here.top) return project;
  for (let up = folder; up !== homedir() && up !== dirname(up); ) {
    if (
      installationsIn(installer, [join(up, installer.projectFile)]).length > 0
    )
      return projectAt(up);
    up = dirname(up);
  }
  return project;
}

/** With two hooks, the first uses the approval and the second is refused. */
function checkOnlyOne(subject: Subject, place: Place): Check[] {
  const { name, agent, installer } = subject;
  const [one, other] = installationsAt(installer, place);
  if (!one || !other) return [];
  const uninstall = `desk hook ${agent.name} --uninstall`;
  const fix = other.isUsers
    ? `Run ${uninstall} to keep only the user's hook, or ${uninstall} --user to keep this project's.`
    : `Take one of them out. ${uninstall} removes those that desk installed.`;
  const found = `both ${one.file} and ${other.file} run it, so approved calls are refused`;
  return [failed(name, found, fix)];
}

function checkWorktrees(subject: Subject, hook?: Installation): Check[] {
  const { name, agent, installer, project } = subject;
  const fix = `Run ${installCommand(subject, hook)}`;
  const ungated = project.worktrees
    .filter((top) => installationsAt(installer, top).length === 0)
    .map(({ folder }) => folder);
  if (ungated.length > 0)
    return [failed(name, `nothing is gated in ${ungated.join(", ")}`, fix)];
  if (hook?.isUsers || !needsGitHook(installer, project)) return [];
  if (hasGitHook(agent, project)) return [];
  const found = "a worktree that is made later will not be gated";
  return [warned(name, found, `${fix}, or gate all projects with --user.`)];
}

/** `git clean -x` deletes a project's hook, since git ignores it. Only the leftover credentials show that it was installed. */
function checkNotLost({ name, agent, installer, project }: Subject): Check[] {
  const files = [
    [join(project.root, installer.projectFile), project.id, ""],
    [installer.userFile(), undefined, " --user"],
  ] as const;
  return files.flatMap(([file, owner, flag]) => {
    const { token, isRemoved } = readCredentials(credentialsFile(agent, owner));
    if (!token || isRemoved) return [];
    const command = `desk hook ${agent.name}`;
    return failed(
      name,
      `it was installed in ${file} and is gone, so nothing is gated`,
      `Run ${command} --install${flag}, or ${command} --uninstall${flag} to end its token.`,
    );
  });
}

function credentialsOf({ agent, project }: Subject, hook: Installation) {
  const named = credentialsFiles(agent).find((file) =>
    hook.text.includes(basename(file)),
  );
  const own = credentialsFile(agent, hook.isUsers ? undefined : project.id);
  return readCredentials(named ?? own);
}

async function checkCall(subject: Subject, hook: Installation, place: Place) {
  const { name, agent, project } = subject;
  const install = installCommand(subject, hook);
  const own = credentialsFile(agent, hook.isUsers ? undefined : project.id);
  if (!hook.isUsers && !existsSync(own) && isTracked(hook.file)) {
    const found = `${hook.file} came with the repository, so its command was not tried`;
    return [warned(name, found, `Take its hook out, and run ${install}`)];
  }
  // Running the hook now would start a new, empty desk in place of the lost one.
  const { madeIn } = credentialsOf(subject, hook);
  if (madeIn && isDataFolderLost(madeIn)) {
    const found = `its desk's data folder, ${madeIn}, is gone`;
    const fix = `Restore that folder. To begin with an empty desk instead, run ${install}`;
    return [failed(name, found, fix)];
  }
  const error = await probeHook(agent, hook.handler, place.folder);
  if (!error) return [];
  const fix = /cannot be reached|stopped/.test(error)
    ? `Run desk start. If the desk has moved, run ${install}`
    : `Run ${install}`;
  return [
    failed(name, `a test call through ${hook.file} failed: ${error}`, fix),
  ];
}

/** Whether the agent would run the hook at all. */
async function checkEnabled(
  subject: Subject,
  hook: Installation,
  places: Place[],
) {
  const { name, installer } = subject;
  const { checkWithAgent, stepsLeft, disablingSettings } = installer;
  const off = places.flatMap((place) => disablingSettings(hook, place));
  const [place = subject.project.here] = places;
  if (off.length === 0 && checkWithAgent) return checkWithAgent(name, hook);
  const steps = off.length > 0 ? [...new Set(off)] : stepsLeft(hook, place);
  return steps.length === 0
    ? passed(name, `on, in ${hook.file}`)
    : failed(name, `in ${hook.file}, but not on`, steps.join(" "));
}

/** Whether the agent's calls are really gated. It reports nothing for an agent with no hook in this project. */
export async function checkHook(agent: CodingAgent, name: string) {
  const installer = await agent.installer();
  const folder = process.cwd();
  const project = projectAround(installer, folder);
  const subject = { name, agent, installer, project };
  const here = { ...project.here, folder };
  const top = { ...here, folder: here.top ?? project.id };
  const gated = [here, top].filter(
    (place) => installationsAt(installer, place).length > 0,
  );
  const [place] = gated;
  const [hook] = place ? installationsAt(installer, place) : [];
  if (!place || !hook) {
    const isElsewhere = placesWithHook(installer, project).length > 0;
    return isElsewhere ? checkWorktrees(subject) : checkNotLost(subject);
  }

  const [duplicate] = [here, ...project.worktrees].flatMap((one) =>
    checkOnlyOne(subject, one),
  );
  if (duplicate) return [duplicate];
  const problems = [
    ...(await checkCall(subject, hook, place)),
    ...checkWorktrees(subject, hook),
  ];
  if (place !== here) {
    const found = `it is not run if ${agent.title} is started in this subfolder`;
    const fix = `Start it in ${top.folder}, or run ${installCommand(subject, hook)} here.`;
    problems.push(warned(name, found, fix));
  }
  const enabled = await checkEnabled(subject, hook, gated);
  // A line that says "ok" would mislead next to a failure of the same hook.
  const isMisleading = enabled.result === "ok" && hasFailure(problems);
  const checks = isMisleading ? problems : [enabled, ...problems];
  const install = installCommand(subject, hook);
  const about = { title: agent.title, installer, hook, install };
  return checks
    .toSorted(
      (a, b) => Number(b.result === "failed") - Number(a.result === "failed"),
    )
    .concat(await checkSandbox(about, credentialsOf(subject, hook)));
}
