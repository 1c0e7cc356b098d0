// Claude Code starts every shell through CLAUDE_CODE_SHELL_PREFIX: its tools' commands, but also its hooks,
// its MCP servers and the person's own `!` commands. Only a tool's command has a ticket waiting.
import { runnerFile, runnerScript } from "../../sandbox/runner.ts";
import type { Route } from "../coding-agent.ts";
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
strictest=
lowest=9
for ticket in "$tickets/claude-\${CLAUDE_PID:+$CLAUDE_PID-}"*.ticket "$tickets"/claude-any-*.ticket; do
  [ -s "$ticket" ] || continue
  . "$ticket"
  case $rest in
    " && eval $quoted < /dev/null && pwd -P >"* | " && eval $quoted && pwd -P >"*)
      : >"$ticket"
      # The set-up has put the user's own PATH back.
      obey "$setup\${shims:+ && PATH=$shims:\\$PATH}$rest"
      ;;
  esac
  case $1 in "$command" | *"eval $quoted"*) is_command=yes ;; esac
  [ "$openness" -lt "$lowest" ] && strictest=$ticket && lowest=$openness
done

# Another hook may have changed the command. Its ticket is one of those waiting, so the strictest is safe.
if [ "$is_command" ] && [ "$strictest" ]; then
  ticket=$strictest
  . "$ticket"
  for waiting in "$tickets"/claude-*.ticket; do [ -s "$waiting" ] && : >"$waiting.seen"; done
  obey "$1"
fi
[ "$is_command" ] && exec "$shell" -c "$1"
${PREFIX_MARKER}=$0 exec /bin/sh -c "$1"`;

export const prefixScript = () => runnerScript(MAIN);

/** A session that began before the install has no prefix, so its commands are rewritten. */
export function routeOf(runner: string): Route {
  const isPrefixed = process.env[PREFIX_MARKER] === prefixFile();
  const session = `claude-${process.env.CLAUDE_PID || "any"}`;
  const route = (isPrefixed && unchanged(session)) || byRunner(runner);
  return { ...route, settingsFolder: ".claude" };
}
