// Claude Code starts every shell through CLAUDE_CODE_SHELL_PREFIX: its tools' commands, but also its hooks,
// its MCP servers and the person's own `!` commands. Only a tool's command has a ticket waiting.
import { runnerFile, runnerScript } from "../../sandbox/runner.ts";
import type { HookEvent, Route } from "../coding-agent.ts";
import { byRunner, unchanged } from "../routes.ts";

/** The prefix sets this for the hooks that it starts, which shows them that it is in use. */
const PREFIX_MARKER = "DESK_SHELL_PREFIX";

export const prefixFile = () => `${runnerFile()}-claude-code`;

const MAIN = `case $CLAUDE_CODE_SHELL in */bash | */zsh) shell=$CLAUDE_CODE_SHELL ;; esac
case $1 in
  *snapshot-zsh-*) case $shell in */zsh) ;; *) shell=zsh ;; esac ;;
  *snapshot-bash-*) case $shell in */bash) ;; *) shell=bash ;; esac ;;
esac
# Claude Code's string is: its set-up && eval 'COMMAND' < /dev/null && pwd -P >| FILE
setup=\${1%%" && eval '"*}
rest=\${1#"$setup"}
is_command=
case $1 in *"pwd -P >"*) is_command=yes ;; esac
# A call that the person refuses has no later event. They may well type the same command next.
was_refused() {
  [ "$transcript" -nt "$ticket" ] &&
    command -p tail -c 200000 "$transcript" | command -p grep -q "\\"tool_use_id\\":\\"$use\\".*\\"toolDenialKind\\""
}

# The command's own ticket is one of those waiting, so the strictest that fits is safe. If another
# hook has changed the command, none fits by its text.
chosen=
lowest=99
for ticket in "$tickets/claude-\${CLAUDE_PID:+$CLAUDE_PID-}"*.ticket "$tickets"/claude-any-*.ticket; do
  [ -s "$ticket" ] || continue
  . "$ticket"
  rank=$((openness + 10))
  case $rest in " && eval $quoted < /dev/null && pwd -P >"* | " && eval $quoted && pwd -P >"*)
    [ . -ef "$folder" ] && rank=$openness ;;
  esac
  case $1 in "$command" | *"eval $quoted"*) is_command=yes ;; esac
  [ "$rank" -lt "$lowest" ] && ! { [ "$is_command" ] && was_refused; } && chosen=$ticket && lowest=$rank
done

if [ "$is_command" ] && [ "$chosen" ]; then
  ticket=$chosen
  . "$ticket"
  if [ "$lowest" -lt 10 ]; then
    : >"$ticket"
    eval "$first"
    # The set-up has put the user's own PATH back.
    obey "$setup\${shims:+ && PATH=$shims:\\$PATH}$rest"
  fi
  for waiting in "$tickets"/claude-*.ticket; do [ -s "$waiting" ] && : >"$waiting.seen"; done
  obey "$1"
fi
[ "$is_command" ] && exec "$shell" -c "$1"
${PREFIX_MARKER}=$0 exec /bin/sh -c "$1"`;

export const prefixScript = () => runnerScript(MAIN);

/** A session that began before the install has no prefix, so its commands are rewritten. */
export function routeOf(runner: string, event: HookEvent): Route {
  const isPrefixed = process.env[PREFIX_MARKER] === prefixFile();
  const session = `claude-${process.env.CLAUDE_PID || "any"}`;
  const route = (isPrefixed && unchanged(session)) || byRunner(runner);
  const use = `${event.tool_use_id}`.replace(/[^\w-]/g, ".");
  const variables = { use, transcript: `${event.transcript_path ?? ""}` };
  return { ...route, variables, settingsFolder: ".claude" };
}
