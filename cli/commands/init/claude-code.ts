import { basename } from "node:path";
import { loadTeam, policyPlace } from "../../../src/config/config.ts";
import { shippedPolicy } from "../../../src/config/shipped.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import type { Run } from "./connect.ts";
import { CODING_POLICY, copyStarterPolicy } from "./starter-files.ts";
import { setInTeam } from "./team-edit.ts";

/** Takes the place of the untouched default only. A policy that someone wrote stays in force. */
function offerCodingPolicy({ dialogue, settings }: Run): void {
  const { path, shown } = policyPlace(settings, loadTeam(settings)?.policyPath);
  if (basename(path) === CODING_POLICY) return;
  for (const file of copyStarterPolicy(settings.teamFile, CODING_POLICY))
    dialogue.wrote(file);
  const coding = `policies/${CODING_POLICY}`;
  if (
    readTextFile(path, shown) === readTextFile(shippedPolicy("default.yaml"))
  ) {
    setInTeam(dialogue, settings, ["policy"], coding);
  } else {
    dialogue.say(
      `Your own policy, ${shown}, stays in force. ${coding} has rules for coding to copy into it.`,
    );
  }
}

export async function gateClaudeCode(run: Run): Promise<void> {
  const { dialogue, options } = run;
  const { installedLines, installHook } = await import("../hook/install.ts");
  dialogue.begin("Claude Code");
  offerCodingPolicy(run);
  const installed = await installHook({ for: options.person });
  for (const line of installedLines(installed)) dialogue.say(line);
  dialogue.record("claude_code", installed);
}
