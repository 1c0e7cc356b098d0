import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type {
  CodingAgent,
  Installation,
} from "../../../adapters/agent/hooks/coding-agent.ts";

export function textOf(file: string): string {
  return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
}

/** The agent's hooks that apply in the current folder. */
export async function installationsOf(
  agent: CodingAgent,
): Promise<Installation[]> {
  const { FILE, userFile } = await agent.installer();
  const ours = new RegExp(`(?: hook |/v1/hooks/)${agent.name}\\b`);
  return [...new Set([resolve(FILE), userFile()])]
    .map((file) => ({ file, text: textOf(file), isUsers: file === userFile() }))
    .filter(({ text }) => ours.test(text));
}
