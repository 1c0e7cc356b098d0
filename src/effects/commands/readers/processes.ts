import { anyEntry } from "../../../input/catalogue.ts";
import { isCredentialName } from "../../../secrets/names.ts";
import {
  isKnown,
  isUnknownPath,
  joined,
  type Value,
} from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { mayRead, writes } from "../files.ts";
import { isThisMachine } from "../network.ts";

const VIEWED_FILE = new RegExp(
  `^[^:]*\\.${anyEntry("paths.viewed-extensions")}$`,
  "i",
);

/** `env`, `printenv`, `set` and `export`, which show every variable unless they are given something to do. */
export function variables(command: Command, args: Arguments): void {
  const { program, operands, rest, words } = args;
  const commands = rest?.words.filter(({ text }) => !/^\w+=/.test(text)) ?? [];
  const showsAll =
    program === "set"
      ? words.length === 0
      : operands.length + commands.length === 0;
  if (showsAll && !args.has("-f", "-F", "--split-string")) {
    command.add(
      "secret",
      "Shows every variable, and with them any credentials",
    );
  }
  if (program !== "printenv" && !args.has("-p")) return;
  const name = operands.find(
    (one) => !isKnown(one) || isCredentialName(one.text),
  );
  if (name) command.add("secret", `Shows the credential in ${shown(name)}`);
}

/** `open` starts whatever program a file belongs to, so only a local page or a picture is plain. */
export function open(command: Command, { operands, options }: Arguments): void {
  const isShown = (one: Value) =>
    /^https?:\/\//.test(one.text)
      ? isThisMachine(one)
      : VIEWED_FILE.test(one.text) &&
        !isUnknownPath(one) &&
        !command.isIn("outside", one.text);
  if (options.length === 0 && operands.length > 0 && operands.every(isShown))
    command.add("run");
  else
    command.add(
      "unknown",
      `Opens ${shown(joined(operands))} in another program`,
    );
}

/** `perl -i` and `ruby -i` change the files that follow their code. */
export function interpreter(command: Command, args: Arguments): void {
  const isInPlace = args.has("-i");
  for (const file of args.operands)
    (isInPlace ? writes : mayRead)(command, file);
}

/** `eval` and `watch` join their words with spaces, and run the result as shell text. */
export function joinedWords(command: Command, { rest, words }: Arguments) {
  const given = rest?.words ?? words;
  command.runsShell(joined(given[0]?.text === "--" ? given.slice(1) : given));
}
