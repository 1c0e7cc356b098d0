// The shell script through which an agent's commands run. For each command the hook leaves a ticket
// (see ticket.ts), and this script finds it and obeys it. It is not Node.js, which would start too slowly.
import { LEAVE_SANDBOX } from "../../../src/calls/plan.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import { sandboxFolder } from "./paths.ts";

/** One runner serves all of a user's hooks. Agents' settings name it, so its path never changes. */
export const runnerFile = () => `${userFolder("config")}/launchers/sandbox`;

/** The runner is started as `sandbox run TICKET`. An agent that starts it in another way has a copy with its own `main`. */
export function runnerScript(main = 'obey_ticket "$2"'): string {
  return `#!/bin/sh
# Written by Decision Desk, which replaces any change.
tickets=${shellQuoted(sandboxFolder("tickets"))}
last_yes=${shellQuoted(sandboxFolder("last-yes"))}
case $SHELL in */bash | */zsh) shell=$SHELL ;; *) shell=/bin/bash ;; esac

say() { echo "Decision Desk: $1" >&2; }

unchanged() {
  command -p cmp -s "$1" "$2" && return
  say "$1 has changed since the command was approved, so it did not run. Repeat the command to ask again."
  exit 126
}

# After a yes, or during a long command, a person may have made the file.
is_ours() { [ ! "$last_yes" -nt "$ticket" ] && [ $(($(command -p date +%s) - started)) -lt 600 ]; }

# The sandbox cannot stop a command from creating a guarded file, so the file is renamed afterwards.
# That is done inside the sandbox, since the path may now lead through a link.
set_aside() {
  { [ -e "$1" ] || [ -L "$1" ]; } && [ ! -e "$2" ] && is_ours || return 0
  confine /bin/sh -c 'command -p chmod u+w "\${1%/*}"; command -p mv "$1" "$2"' sh "$1" "$1.blocked-$$"
  say "$1 would run later, outside the sandbox, so it was renamed to $1.blocked-$$. If it is needed, ask by repeating the command with ${LEAVE_SANDBOX} in front."
}

keep_link() {
  [ "$(command -p readlink "$1")" != "$2" ] && is_ours || return 0
  set_aside "$1"
  confine /bin/ln -s "$2" "$1"
}

obey() {
  before
  # A signal for the whole process group must not skip what comes after the command.
  trap : INT TERM HUP
  run "$shell" -c "$1"
  status=$?
  after
  exit $status
}

obey_ticket() {
  ticket=$tickets/\${1##*/}
  if [ ! -s "$ticket" ]; then
    say "This command has no ticket for the sandbox, so it did not run. Repeat the original command."
    exit 126
  fi
  . "$ticket"
  : >"$ticket"
  eval "$first"
  obey "$command"
}

${main}
`;
}
