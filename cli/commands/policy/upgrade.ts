import { existsSync } from "node:fs";
import { createPatch, FILE_HEADERS_ONLY } from "diff";
import writeFileAtomic from "write-file-atomic";
import {
  type StarterCopy,
  starterCopyAt,
} from "../../../src/config/starters.ts";
import { shippedPolicy } from "../../../src/input/shipped.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { type Output, print } from "../../terminal/print.ts";

interface UpgradeOptions extends Output {
  dryRun?: boolean;
}

interface Upgrade {
  file: string;
  status: "current" | "old" | "upgraded" | "edited";
  diff?: string;
}

const STATUS_WORDS = {
  current: "is up to date",
  old: "would be upgraded",
  upgraded: "was upgraded",
  edited: "has been edited, so it stays as it is",
};

/** The write is atomic, so that a running service never reads half of the file. */
function replaceFile(file: string, text: string): void {
  try {
    writeFileAtomic.sync(file, text);
  } catch (error) {
    throw new Refusal(
      "conflict",
      `${file} could not be replaced, and is unchanged. Check that its folder can be written. ${messageOf(error)}`,
    );
  }
}

function upgrade(
  file: string,
  copy: StarterCopy | undefined,
  { dryRun }: UpgradeOptions,
): Upgrade {
  if (!copy) return { file, status: "edited" };
  const { text, latest } = copy;
  if (text === latest) return { file, status: "current" };
  if (!dryRun) replaceFile(file, latest);
  const diff = createPatch(file, text, latest, "old", "new", {
    headerOptions: FILE_HEADERS_ONLY,
  });
  return { file, status: dryRun ? "old" : "upgraded", diff };
}

export function upgradePolicy(file: string, options: UpgradeOptions): void {
  const copy = starterCopyAt(file);
  if (!copy) {
    throw new Refusal(
      "conflict",
      `${file} has been edited or is your own, so nothing was changed. Copy what you want from the starter policies in ${shippedPolicy("")}`,
    );
  }
  const files = [upgrade(file, copy, options)];
  const tests = `${file.replace(/\.ya?ml$/i, "")}.test.yaml`;
  if (existsSync(tests))
    files.push(upgrade(tests, starterCopyAt(tests), options));
  print(options, { files }, () => [
    files.map(({ diff }) => diff?.replaceAll("\t", " ").split("\n")),
    files.map(({ file, status }) => `${file} ${STATUS_WORDS[status]}.`),
  ]);
}
