// grep and its kin. The catalogue gives their options the same first spellings.

import {
  isCredentialSearch,
  searchShowsSecrets,
} from "../../secrets/searches.ts";
import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { isSecretFile, reads } from "../files.ts";
import { isWithin, rootOf } from "../place.ts";
import { type Step, shown } from "../step.ts";
import { GAP, type Value } from "../value.ts";

/** Kinds of file that hold settings, and so may hold credentials. */
const SETTINGS = /\*$|env|json|ya?ml|toml|ini|conf|cfg|properties|txt/i;

/** Credentials lie at the top of a project and in its settings, seldom among its code. */
function mayHoldSecrets(step: Step, folder: Value): boolean {
  const path = step.pathOf(folder.text.replace(/\*\0?$/, "") || ".");
  const root = rootOf(step.line.around) ?? step.line.start.cwd;
  if (isWithin(root, path) || path === "/") return true;
  if (/[^/.]\.[a-z]+$/i.test(path)) return false;
  return (
    !isWithin(path, root) ||
    /\/(?:\.\w+|config|certs?|keys?|deploy|infra|env)$/.test(path)
  );
}

export function search(step: Step, args: Arguments): void {
  const given = valuesOf(args, "--regexp");
  const takesFirst = given.length === 0 && !hasOption(args, "--file");
  const patterns = takesFirst ? args.operands.slice(0, 1) : given;
  const files = args.operands.slice(takesFirst ? 1 : 0);
  // It shows only names or counts.
  if (hasOption(args, "--files-with-matches")) return;
  for (const file of files) reads(step, file);

  const isGrep = /^[efz]?grep$/.test(args.program);
  const isRecursive = isGrep
    ? hasOption(args, "--recursive", "--directories") ||
      files.some(({ text }) => text.endsWith(`*${GAP}`))
    : files.length > 0 || !step.input;
  if (!isRecursive) return;
  if (files.length === 0) reads(step, { text: "." });
  const only = valuesOf(args, "--include").filter(
    ({ text }) => text[0] !== "!",
  );
  const aimed = only.find((glob) =>
    isSecretFile(step, { ...glob, isGlob: true }),
  );
  if (aimed)
    step.add("secret", `Searches ${shown(aimed)}, which may hold credentials`);
  if (only.length > 0 && !only.some(({ text }) => SETTINGS.test(text))) return;

  const folders = files.length > 0 ? files : [{ text: "." }];
  const seesHidden = isGrep || hasOption(args, "--hidden");
  const home = step.pathOf("~");
  if (
    seesHidden &&
    folders.some(({ text }) =>
      `${home}/`.startsWith(`${step.pathOf(text)}/`.replace("//", "/")),
    )
  ) {
    step.add(
      "secret",
      "Searches the whole home folder, with its keys and tokens",
    );
  }
  if (!folders.some((folder) => mayHoldSecrets(step, folder))) return;
  const ignoresCase = hasOption(args, "--ignore-case");
  const isWide = seesHidden && only.length === 0;
  const isAimed = ({ text }: Value) =>
    isWide ? searchShowsSecrets(text, ignoresCase) : isCredentialSearch(text);
  if (patterns.some(isAimed))
    step.add("secret", "Searches every file for what looks like a credential");
}
