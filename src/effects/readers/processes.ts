import { isCredentialName } from "../../secrets/names.ts";
import { type Arguments, hasOption } from "../arguments.ts";
import { mayRead, writes } from "../files.ts";
import { type Step, shown } from "../step.ts";
import { isKnown } from "../value.ts";

export function kill(step: Step, { words, operands }: Arguments): void {
  const [first] = words;
  if (/^-[0lL]$/.test(first?.text ?? "")) return;
  const isOwn =
    operands.length > 0 &&
    operands.every((one) => one.isOwnProcess || one.text.startsWith("%"));
  if (isOwn) step.add("run");
  else step.add("system", "Stops processes that this command did not start");
}

/** `env`, `printenv`, `set` and `export`, which show every variable unless they are given something to do. */
export function variables(step: Step, args: Arguments): void {
  const { program, operands, rest, words } = args;
  const commands = rest?.words.filter(({ text }) => !/^\w+=/.test(text)) ?? [];
  const isIdle =
    program === "set"
      ? words.length === 0
      : operands.length + commands.length === 0;
  if (isIdle && !hasOption(args, "-f", "-F", "--split-string")) {
    step.add("secret", "Shows every variable, and with them any credentials");
  }
  if (program !== "printenv" && !hasOption(args, "-p")) return;
  const name = operands.find(
    (one) => !isKnown(one) || isCredentialName(one.text),
  );
  if (name) step.add("secret", `Shows the credential in ${shown(name)}`);
}

/** `perl -i` and `ruby -i` change the files that follow their code. */
export function interpreter(step: Step, args: Arguments): void {
  const isInPlace = hasOption(args, "-i");
  for (const file of args.operands) (isInPlace ? writes : mayRead)(step, file);
}
