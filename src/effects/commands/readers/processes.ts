import { isCredentialName } from "../../../secrets/names.ts";
import { isKnown, joined } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { mayRead, writes } from "../files.ts";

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
