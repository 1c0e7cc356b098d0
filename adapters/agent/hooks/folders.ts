const PLACES = {
  config: { variable: "XDG_CONFIG_HOME", inHome: ".config" },
  state: { variable: "XDG_STATE_HOME", inHome: ".local/state" },
};

/** Where the hook keeps its files, away from any project. */
export function userFolder(kind: keyof typeof PLACES): string {
  const { isAbsolute, join } = process.getBuiltinModule("node:path");
  const { homedir } = process.getBuiltinModule("node:os");
  const { variable, inHome } = PLACES[kind];
  const named = process.env[variable] ?? "";
  const base = isAbsolute(named) ? named : join(homedir(), inHome);
  return join(base, "decision-desk");
}
