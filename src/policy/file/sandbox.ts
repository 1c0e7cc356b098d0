// Reads the policy's `sandbox` key, which adds paths to those of the catalogue.
import type { SandboxSettings } from "../../effects/sandbox-rules.ts";
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";

const MAX_PATHS = 100;

function readPath(item: Field): string {
  // YAML reads a bare ~ as nothing.
  if (item.isEmpty) {
    throw item.refusal(
      `an item of ${item.name} is empty. Give a path, such as ~/.cache/acme.`,
    );
  }
  const path = item.text().trim();
  if (/[*?{}[\]\\]|^~[^/]/.test(path)) {
    throw item.wrong(
      "Give one plain path, such as ~/.cache/acme or ../shared. All that is below it is included.",
    );
  }
  if (/,\s/.test(path)) throw item.wrong("Put several in brackets: [a, b].");
  return path.replace(/(?<=.)\/+$/, "");
}

function readPaths(list: Field | undefined): string[] {
  const items = !list || list.isEmpty ? [] : list.oneOrMore();
  if (list && items.length > MAX_PATHS) {
    throw list.refusal(
      `${list.name} may have ${MAX_PATHS} paths. Name a folder in place of its files.`,
    );
  }
  return items.map(readPath);
}

/** Kortix's project file has a `sandbox` with other keys. Those are ignored, unless they seem to be meant as ours. */
function refuseIfPaths(field: Field): void {
  const isPath = (one: unknown) =>
    typeof one === "string" && (field.isList || /^[~/]/.test(one));
  if (![field.json()].flat().some(isPath)) return;
  throw field.refusal(
    `${quoted(field.name)} is not a key here. Use write, read or hide.`,
  );
}

export function readSandbox(field: Field | undefined): SandboxSettings {
  const keys = field?.keys(["write", "read", "hide"], refuseIfPaths) ?? {};
  return {
    write: readPaths(keys.write),
    read: readPaths(keys.read),
    hide: readPaths(keys.hide),
  };
}
