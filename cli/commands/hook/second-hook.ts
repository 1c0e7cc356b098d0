// Two hooks would race for each approval, and the loser would refuse the call.
import { existsSync } from "node:fs";
import type { Place } from "../../../adapters/agent/hooks/coding-agent.ts";
import { Refusal } from "../../../src/refusal.ts";
import { installationsAt } from "./installed.ts";
import { projectAt, topsOf } from "./project.ts";
import { credentialsFiles, readRecord } from "./records.ts";
import { copiesOf, type Scope } from "./scope.ts";
import { realPath } from "./settings-file.ts";

/** Where the new hook would run: here, and in any other project with a hook that would read its file. */
function placesReached({ agent, installer, project, file }: Scope): Place[] {
  const own = project ?? projectAt(process.cwd());
  const others = credentialsFiles(agent)
    .flatMap((one) => readRecord(one).project ?? [])
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => topsOf(projectAt(folder)))
    .filter((place) => !project || installer.filesRead(place).includes(file));
  return [own.here, ...topsOf(own), ...others];
}

export function refuseSecondHook(scope: Scope): void {
  const { agent, installer, file } = scope;
  const replaced = [file, ...copiesOf(scope)].map(realPath);
  const other = placesReached(scope)
    .flatMap((place) => installationsAt(installer, place))
    .find((one) => !replaced.includes(realPath(one.file)));
  if (!other) return;
  const uninstall = `desk hook ${agent.name} --uninstall`;
  let fix = "take the hook out of that file";
  if (other.isUsers) fix = `run: ${uninstall} --user`;
  else if (other.file.endsWith(installer.FILE))
    fix = `run in ${other.file.slice(0, -installer.FILE.length - 1)}: ${uninstall}`;
  throw new Refusal(
    "conflict",
    `${agent.title} is gated already by ${other.file}, and two hooks would race for each approval. To replace that one, first ${fix}`,
  );
}
