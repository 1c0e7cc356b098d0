import { type Arguments, hasOption, isOption, valuesOf } from "../arguments.ts";
import { reads, sends, writes } from "../files.ts";
import type { Step } from "../step.ts";

export function tar(step: Step, args: Arguments): void {
  const [first, ...others] = args.words;
  // Its first options may go without a dash: `tar czf`.
  if (first && !isOption(first)) {
    const dashed = { ...first, text: `-${first.text.replace(/f(.+)/, "$1f")}` };
    if (isOption(dashed) && first.text !== "-")
      step.inner.command(step, [{ text: "tar" }, dashed, ...others], "command");
    return;
  }
  const folders = valuesOf(args, "--directory");
  const packs = hasOption(args, "--create");
  for (const archive of valuesOf(args, "--file")) {
    if (/^[^/]+:/.test(archive.text)) sends(step, archive);
    else (packs ? writes : reads)(step, archive);
  }
  if (packs)
    for (const file of [...folders, ...args.operands]) reads(step, file);
  if (!hasOption(args, "--extract")) return;
  for (const folder of folders.length > 0 ? folders : [{ text: "." }])
    writes(step, folder);
}
