// Recognises an unedited copy of a starter policy of any release, by its hash in policies/versions.txt.

import { shippedPolicy } from "../input/shipped.ts";
import { readTextFile } from "../input/text-file.ts";
import { sha256 } from "../text/hash.ts";

/** Git and editors change line endings by themselves, so that does not count as an edit. */
const withUnixLines = (text: string) => text.replaceAll("\r\n", "\n");

/** What "Always" appends is no edit of the starter, and an upgrade keeps it. */
const ADDED_RULES = /\n# Added by "Always".*\nalways:\n(?: .*\n)*$/;

/** A line of policies/versions.txt. */
export function versionOf(name: string, text: string): string {
  return `${sha256(withUnixLines(text))}  ${name}`;
}

export function knownVersions(): string[] {
  const text = withUnixLines(readTextFile(shippedPolicy("versions.txt")));
  return text.split("\n").filter((line) => /^[0-9a-f]/.test(line));
}

export interface StarterCopy {
  /** The shipped file that it is a copy of. */
  name: string;
  text: string;
  /** The text of that file in this release. */
  latest: string;
}

/** Undefined unless the file is an unedited copy of a starter policy or of its tests. */
export function starterCopyAt(
  path: string,
  shown = path,
): StarterCopy | undefined {
  const text = withUnixLines(readTextFile(path, shown));
  const [added = ""] = ADDED_RULES.exec(text) ?? [];
  const start = versionOf("", text.slice(0, text.length - added.length));
  const name = knownVersions()
    .find((line) => line.startsWith(start))
    ?.slice(start.length);
  if (!name) return undefined;
  const latest = withUnixLines(readTextFile(shippedPolicy(name)));
  return { name, text, latest: latest + added };
}
