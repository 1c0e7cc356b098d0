import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { worksHere } from "../files.ts";
import { type Step, shown } from "../step.ts";

/** Many settings name a program to run, or change where a push goes. These do neither. */
const HARMLESS =
  /^(?:user\.(?:name|email)|(?:color|advice|log|status|format|grep|column|gc|pack|rerere|rebase|pull|fetch|init|blame|i18n|feature|index|maintenance)\.(?!templatedir)[\w.]+|core\.(?:autocrlf|eol|filemode|ignorecase|quotepath|whitespace|abbrev|longpaths|safecrlf|commentchar|sparsecheckout)|diff\.(?:renames|renamelimit|algorithm|noprefix|context)|merge\.(?:ff|conflictstyle)|push\.autosetupremote|(?:commit|tag)\.gpgsign)$/i;
const NO_PROGRAM =
  /^(?:(?:core|sequence)\.(?:pager|editor)|pager\.\w+)=(?:cat|true|false|:|)$/i;
const HOLDS_CREDENTIAL = /token|password|secret|extraheader/i;
const VERB = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/;

/** `git -c name=value`, before any subcommand. */
export function gitSettings(step: Step, args: Arguments): void {
  for (const { text } of valuesOf(args, "--config-env")) {
    const [name = ""] = text.split("=", 1);
    if (/^core\.hookspath$/i.test(name)) {
      step.add("system", "Switches off git's hooks");
    } else if (/^commit\.gpgsign=(?:false|0|no|off)$/i.test(text)) {
      step.add("system", "Switches off the signing of commits");
    } else if (!HARMLESS.test(name) && !NO_PROGRAM.test(text)) {
      step.cannotRead(`Sets git's ${shown(name)}, which may run a program`);
    }
  }
}

export function gitConfig(step: Step, args: Arguments): void {
  const texts = args.operands.map(({ text }) => text);
  const verb = VERB.test(texts[0] ?? "") ? texts.shift() : undefined;
  const [name = ""] = texts;
  const onlyReads = verb
    ? verb === "get" || verb === "list"
    : hasOption(args, "--get") ||
      (texts.length < 2 && !hasOption(args, "--unset"));
  if (onlyReads) {
    if (HOLDS_CREDENTIAL.test(name))
      step.add("secret", `Shows git's ${shown(name)}`);
  } else if (hasOption(args, "--global", "--file")) {
    step.add("system", `Changes git's ${shown(name)} beyond this repository`);
  } else if (HARMLESS.test(name)) {
    step.add("edit");
    worksHere(step);
  } else {
    step.add(
      "system",
      `Changes git's ${shown(name)}, which may change what it runs or where it pushes`,
    );
  }
}
