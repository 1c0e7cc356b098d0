// The hook bundles this file, so it must stay free of dependencies.

const PLACES = {
  config: { variable: "XDG_CONFIG_HOME", inHome: ".config" },
  state: { variable: "XDG_STATE_HOME", inHome: ".local/state" },
};

/** Where the user's own desk and the hooks keep their files, away from any project. */
export function userFolder(
  kind: keyof typeof PLACES,
  env = process.env,
): string {
  const { isAbsolute, join } = process.getBuiltinModule("node:path");
  const { homedir } = process.getBuiltinModule("node:os");
  const { variable, inHome } = PLACES[kind];
  const named = env[variable] ?? "";
  const base = isAbsolute(named) ? named : join(env.HOME || homedir(), inHome);
  return join(base, "decision-desk");
}
