// Holds an approved push to the commits on its card. The agent's own prompt, or an earlier command of
// the line, may come between the hook's answer and the push, so a stand-in for git checks as it starts.
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import type { Pin } from "../pushes.ts";
import { shellLine } from "../shell-words.ts";
import { sandboxFolder } from "./paths.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

export const PUSH_CHANGED =
  "What would be pushed has changed since the card was made, so the approval is void. Repeat the push to ask again.";

function checkOf({ words, commits }: Pin): string {
  const refusal = `echo ${shellQuoted(`Decision Desk: ${PUSH_CHANGED}`)} >&2`;
  return `[ "$(${shellLine(words)} 2>/dev/null)" = ${shellQuoted(commits)} ] || { ${refusal}; exit 126; }`;
}

/** Returns the lines to run before the ticket's command, and the folder to keep first on its PATH. */
export function pinPushes(ticket: string, pins: Pin[] = []) {
  const before = pins.map(checkOf);
  if (pins.length === 0 || pins.some(({ isForStart }) => isForStart))
    return { before, folder: undefined };
  const folder = sandboxFolder("shared", ticket, "pinned");
  const own = shellQuoted(`${folder}:`);
  const script = `#!/bin/sh
case $PATH in *${own}*) PATH=\${PATH%%${own}*}\${PATH#*${own}} ;; esac
case " $* " in *" push "*)
${before.join("\n")}
esac
exec git "$@"
`;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  return { before: [...before, `PATH=${own}$PATH`], folder };
}
