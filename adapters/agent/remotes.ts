// Where a repository's pushes go, so that a grant for one address does not outlive a change of it.
import type { Workspace } from "../../src/calls/call.ts";
import { settingsIn } from "./git-files.ts";

const { join } = process.getBuiltinModule("node:path");

/** With one of these in the repository's own settings, an address may not be what it seems. */
const REDIRECTS = /^(?:include|includeif|url)\./;
const MAX_NAME = 500;
const MAX_ADDRESSES = 4096;

/** An ssh address keeps its user, since a relative path depends on it. Over HTTP the user may be a token. */
function withoutCredentials(address: string): string {
  const [, scheme, user, rest = ""] =
    /^(.*?:\/\/)(?:([^/]*)@)?([^?#]*)/s.exec(address) ?? [];
  if (!scheme) return address;
  const name = scheme.includes("ssh") && user?.split(":")[0];
  return `${scheme}${name ? `${name}@` : ""}${rest}`;
}

export function remotesOf(
  { own, shared }: { own: string; shared: string },
  branch: string | undefined,
): Pick<Workspace, "remotes" | "push_remote"> {
  const settings = settingsIn(
    join(shared, "config"),
    join(own, "config.worktree"),
  );
  const keys = [...settings.keys()];
  if (keys.some((key) => REDIRECTS.test(key))) return {};
  const remotes = keys
    .flatMap((key) => /^remote\.(.+)\.(?:push)?url$/.exec(key)?.[1] ?? [])
    .map((name): [string, string] => {
      const addresses =
        settings.get(`remote.${name}.pushurl`) ??
        settings.get(`remote.${name}.url`) ??
        [];
      return [name, addresses.map(withoutCredentials).join(" ")];
    })
    .filter(
      ([name, to]) => name.length <= MAX_NAME && to.length <= MAX_ADDRESSES,
    );
  if (remotes.length === 0) return {};
  const names = [...new Set(remotes.map(([name]) => name))];
  const last = (key: string) => settings.get(key)?.at(-1);
  const chosen =
    last(`branch.${branch}.pushremote`) ??
    last("remote.pushdefault") ??
    last(`branch.${branch}.remote`) ??
    (names.length === 1 ? names[0] : "origin");
  return {
    remotes: Object.fromEntries(remotes),
    push_remote: names.find((name) => branch && name === chosen),
  };
}
