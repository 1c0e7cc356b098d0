import { exactPattern, searchPattern } from "../../input/catalogue.ts";
import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { worksHere } from "../files.ts";

const HARMLESS = exactPattern("git.harmless-settings", "i");
const NO_PROGRAM = exactPattern("git.harmless-values", "i");
const HOLDS_CREDENTIAL = searchPattern("git.credential-settings", "i");
const VERB = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/;

/** `git -c name=value`, before any subcommand. */
export function gitSettings(command: Command, args: Arguments): void {
  for (const { text } of valuesOf(args, "--config-env")) {
    const [name = ""] = text.split("=", 1);
    if (/^core\.hookspath$/i.test(name)) {
      command.add("system", "Switches off git's hooks");
    } else if (/^commit\.gpgsign=(?:false|0|no|off)$/i.test(text)) {
      command.add("system", "Switches off the signing of commits");
    } else if (!HARMLESS.test(name) && !NO_PROGRAM.test(text)) {
      command.unreadable(`Sets git's ${shown(name)}, which may run a program`);
    }
  }
}

export function gitConfig(command: Command, args: Arguments): void {
  const texts = args.operands.map(({ text }) => text);
  const verb = VERB.test(texts[0] ?? "") ? texts.shift() : undefined;
  const [name = ""] = texts;
  const onlyReads = verb
    ? verb === "get" || verb === "list"
    : hasOption(args, "--get") ||
      (texts.length < 2 && !hasOption(args, "--unset"));
  if (onlyReads) {
    if (HOLDS_CREDENTIAL.test(name))
      command.add("secret", `Shows git's ${shown(name)}`);
  } else if (hasOption(args, "--global", "--file")) {
    command.add(
      "system",
      `Changes git's ${shown(name)} beyond this repository`,
    );
  } else if (HARMLESS.test(name)) {
    command.add("edit");
    worksHere(command);
  } else {
    command.add(
      "system",
      `Changes git's ${shown(name)}, which may change what it runs or where it pushes`,
    );
  }
}
