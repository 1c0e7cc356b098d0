import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import type { Command } from "../command.ts";
import { reads, sends, writes } from "../files.ts";

export function tar(command: Command, args: Arguments): void {
  const folders = valuesOf(args, "--directory");
  const packs = hasOption(args, "--create");
  for (const archive of valuesOf(args, "--file")) {
    if (/^[^/]+:/.test(archive.text)) sends(command, archive);
    else (packs ? writes : reads)(command, archive);
  }
  if (packs)
    for (const file of [...folders, ...args.operands]) reads(command, file);
  if (!hasOption(args, "--extract")) return;
  for (const folder of folders.length > 0 ? folders : [{ text: "." }])
    writes(command, folder);
}
