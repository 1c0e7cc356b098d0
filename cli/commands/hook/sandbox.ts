// Sets the sandbox up for a hook, and proves with a canary that it holds on this machine.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type {
  CodingAgent,
  Installer,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import type { SandboxSetup } from "../../../adapters/agent/hooks/shell-call.ts";
import { confinement } from "../../../adapters/agent/sandbox/confine.ts";
import { layoutOf } from "../../../adapters/agent/sandbox/layout.ts";
import {
  findProgram,
  sandboxFolder,
} from "../../../adapters/agent/sandbox/paths.ts";
import {
  runnerFile,
  runnerScript,
} from "../../../adapters/agent/sandbox/runner.ts";
import { prepareSandboxFolder } from "../../../adapters/agent/sandbox/ticket.ts";
import { writePrivately } from "../../../src/config/private-file.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { sandboxRules } from "../../../src/effects/sandbox-rules.ts";
import { realPath } from "../../../src/input/paths.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { Refusal } from "../../../src/refusal.ts";
import { PROGRAM, trustedPath } from "../../background/launcher.ts";
import { credentialsFiles, readCredentials } from "./credentials.ts";

const PACKAGE = join(dirname(PROGRAM), "../..");
const NO_PATHS = { write: [], read: [], hide: [] };
const NO_DESK = { hidden: [], readOnly: [], variables: [] };

/** Prints `held` only if it can work in its folder and read the third file, and can neither read the first file nor write the second. */
const CANARY = `(: >work) && (: <"$3") && ! (: <"$1") 2>/dev/null && ! (: >"$2") 2>/dev/null && echo held`;

function fixFor(program: string | undefined): string {
  if (!program)
    return "Install bubblewrap, as with `sudo apt-get install bubblewrap` or `sudo dnf install bubblewrap`.";
  if (process.platform === "darwin")
    return "Run this outside any other sandbox, since Seatbelt cannot be nested.";
  const setting = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  if (textOrEmpty(setting).trim() !== "1")
    return "Let your user make user namespaces (sysctl user.max_user_namespaces). A container must allow them too, as Docker does with --security-opt seccomp=unconfined.";
  const profile = `abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }`;
  return `AppArmor stops it. Allow it with: echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo systemctl reload apparmor`;
}

/** What went wrong, if the sandbox does not hold. */
function runCanary(program: string): string | undefined {
  prepareSandboxFolder();
  const root = realPath(mkdtempSync(join(tmpdir(), "desk-canary-")));
  const home = realPath(homedir());
  const secret = sandboxFolder("canary");
  const outside = join(home, `.desk-canary-${process.pid}`);
  const shared = sandboxFolder("shared", "canary");
  for (const file of [secret, shared]) writeFileSync(file, "canary");
  const site = { home, root, project: root, packageFolder: PACKAGE, notes: [] };
  const rules = { ...sandboxRules(NO_PATHS, NO_DESK, []), caches: {} };
  const layout = layoutOf("closed", site, rules);
  const [first = "", ...words] = confinement(program, layout);
  const script = ["/bin/sh", "-c", CANARY, "sh", secret, outside, shared];
  const options = { cwd: root, encoding: "utf8" } as const;
  const { stdout, stderr } = spawnSync(first, [...words, ...script], options);
  for (const path of [root, outside])
    rmSync(path, { recursive: true, force: true });
  if (stdout === "held\n") return undefined;
  return stderr?.trim().split("\n")[0] || "a test command got out of it";
}

/** Why the sandbox cannot work with this program, and the fix. */
export function sandboxProblem(program: string | undefined) {
  const isThere = program !== undefined && existsSync(program);
  const cause = isThere ? runCanary(program) : "bubblewrap is not installed";
  if (!cause) return undefined;
  return { cause, fix: fixFor(isThere ? program : undefined) };
}

/** Throws unless the sandbox holds. */
export function provenSandbox(): SandboxSetup {
  const folders = [
    ...trustedPath().split(delimiter),
    join(PACKAGE, ".programs/bin"),
  ];
  const program =
    process.platform === "darwin"
      ? "/usr/bin/sandbox-exec"
      : findProgram("bwrap", folders);
  const problem = sandboxProblem(program);
  if (program && !problem) return { program, runner: runnerFile() };
  throw new Refusal(
    "unavailable",
    `The sandbox cannot work here (${problem?.cause}), so the hook was not installed. ${problem?.fix} Or add --no-sandbox: an allowed command can then do all that you can, such as approve its own calls.`,
  );
}

/** The files that the sandbox needs, each with its text. */
export function sandboxFiles(installer: Installer, runner: string) {
  const others = installer.runnerFiles?.(runner) ?? [];
  return [{ file: runner, text: runnerScript() }, ...others];
}

export function writeSandboxFiles(
  installer: Installer,
  { runner }: SandboxSetup,
): void {
  for (const { file, text } of sandboxFiles(installer, runner)) {
    writePrivately(file, text, text.startsWith("#!") ? 0o700 : 0o600);
  }
}

/** The runner itself stays, since a session that is still open starts everything through it. */
export function removeUnusedRule(
  agent: CodingAgent,
  installer: Installer,
): void {
  const isUsed = credentialsFiles(agent)
    .map(readCredentials)
    .some(({ sandbox, isRemoved }) => sandbox && !isRemoved);
  if (isUsed) return;
  for (const { file, text } of installer.runnerFiles?.(runnerFile()) ?? [])
    if (!text.startsWith("#!")) rmSync(file, { force: true });
}

/** The sandbox shares this machine's network, and whoever can write to the ledger's Redis can approve. */
export function whyRedisIsExposed({ redisUrl = "" }: Settings) {
  const url = URL.parse(redisUrl);
  if (!url?.protocol.startsWith("redis") || url.password) return undefined;
  return {
    cause: `a sandboxed command can reach the desk's Redis at ${url.host}, which has no password`,
    fix: "Give that Redis a password, and put it in REDIS_URL.",
  };
}
