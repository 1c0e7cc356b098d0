const { existsSync, readdirSync } = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

/** The settings that an administrator has set. They outrank the user's and the project's. */
export function managedFiles(): string[] {
  const folder =
    process.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH ||
    (process.platform === "darwin"
      ? "/Library/Application Support/ClaudeCode"
      : "/etc/claude-code");
  const parts = join(folder, "managed-settings.d");
  const extra = (existsSync(parts) ? readdirSync(parts).sort() : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(parts, name));
  return [join(folder, "managed-settings.json"), ...extra];
}
