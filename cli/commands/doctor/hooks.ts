import { existsSync } from "node:fs";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  type Check,
  failed,
  passed,
  refused,
} from "../../../src/config/check.ts";
import { installationsOf } from "../hook/installed.ts";

/** The hook's program and credentials, where their paths needed no quotes. */
const PATHS = /"(\/[^\s"]+) (\/[^\s"]+) hook \S+ --credentials (\/[^\s"]+)/;

async function checkInstalled(
  agent: CodingAgent,
  name: string,
): Promise<Check[]> {
  const [one, other] = await installationsOf(agent);
  if (!one) return [];
  const command = `desk hook ${agent.name}`;
  if (other) {
    const found = `both ${one.file} and ${other.file} run it, so approved calls are refused`;
    return [failed(name, found, `Run ${command} --uninstall`)];
  }
  const { file, text, isUsers } = one;
  const gone = PATHS.exec(text)
    ?.slice(1)
    .find((path) => !existsSync(path));
  if (gone) {
    const fix = `Run ${command} --install${isUsers ? " --user" : ""}`;
    return [failed(name, `${gone} is gone, so every call is refused`, fix)];
  }
  const { examine, stepsLeft } = await agent.installer();
  if (examine) return [await examine(name, one)];
  const steps = stepsLeft(file, text, isUsers);
  if (steps.length === 0) return [passed(name, `on, in ${file}`)];
  return [failed(name, `in ${file}, but not on`, steps.join(" "))];
}

/** Whether the gate is really on. Nothing for an agent with no hook here. */
export function checkHook(agent: CodingAgent): Promise<Check[]> {
  const name = `${agent.title} hook`;
  return checkInstalled(agent, name).catch((error) => [refused(name, error)]);
}
