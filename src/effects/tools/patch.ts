/** Readers of this format forgive spaces around a marker, so an indented one counts too. */
const MARKER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/is;

/** Every file that a patch in the `*** Begin Patch` format touches. */
export function filesOfPatch(patch: string) {
  return patch.split("\n").flatMap((line) => {
    const [, verb, path] = MARKER.exec(trimmed(line)) ?? [];
    if (!verb) return [];
    return { path: trimmed(path ?? ""), isDeleted: /^delete/i.test(verb) };
  });
}

/** Unicode's white space has one character more than JavaScript's. */
function trimmed(text: string): string {
  return text.replaceAll("\u0085", " ").trim();
}
