import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import { shippedPolicy } from "../../../src/config/shipped.ts";

export function starterTeam(
  person: string,
  timezone: string,
  policy: string,
): string {
  const name = stringify(person).trimEnd();
  return `# Who the people are. The policy file says which calls need them.
policy: policies/${policy}

people:
  ${name}:
    timezone: ${stringify(timezone).trimEnd()}

# A policy rule can name a group as its approvers:
# groups:
#   finance: [${name}]

# Managers decide by default, and can pause agents.
managers: [${name}]
`;
}

/** Copies a shipped policy and its tests into policies/ beside the team file, unless it is there. Gives the paths written. */
export function copyStarterPolicy(teamFile: string, name: string): string[] {
  const target = join(dirname(teamFile), "policies", name);
  if (existsSync(target)) return [];
  mkdirSync(dirname(target), { recursive: true });
  const files = [target, target.replace(/yaml$/, "test.yaml")].filter(
    (file) => !existsSync(file),
  );
  for (const file of files) copyFileSync(shippedPolicy(basename(file)), file);
  return files;
}
