// The plugin makes a copy of the sandbox's runner opencode's shell, and passes it each command's ticket.
import { runnerFile, runnerScript } from "../../sandbox/runner.ts";
import { beforeOriginal, unchanged } from "../routes.ts";

/** The copies have the names of shells, since opencode tells the model its shell's name. */
export const shellsFolder = () => `${runnerFile()}-opencode`;

/** With no ticket it is the real shell, for the person's own commands and terminals. */
const MAIN = `case $shell in */"\${0##*/}") ;; *) shell=\${0##*/} ;; esac
[ "$DESK_TICKET" ] || exec "$shell" "$@"
name=$DESK_TICKET
unset DESK_TICKET
obey_ticket "$name"`;

export function shellFiles() {
  const text = runnerScript(MAIN);
  return ["bash", "zsh"].map((name) => ({
    file: `${shellsFolder()}/${name}`,
    text,
  }));
}

/** `shell` is opencode's setting. If the user's is neither Bash nor zsh, the plugin leaves it, and commands are rewritten. */
export function routeFor(shell = "") {
  const isOurs = shell.startsWith(`${shellsFolder()}/`);
  return (runner: string) =>
    (isOurs && unchanged(`opencode-${process.ppid}`)) || beforeOriginal(runner);
}
