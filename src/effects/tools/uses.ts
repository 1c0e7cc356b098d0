// Judges an argument of a tool by how the tool uses it: as a command, a path to read, a URL and so on.
import { unescape as percentDecoded } from "node:querystring";
import { maskText } from "../../calls/masking.ts";
import { isCredentialSearch } from "../../secrets/searches.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { shown as shownUpTo } from "../commands/command.ts";
import type { CallContext } from "../context.ts";
import { type Part, part } from "../effect.ts";
import { effectsOf } from "../effects.ts";
import { isWithin, placeOf, resolved } from "../place.ts";
import { showsCredentials } from "../settings-files.ts";
import { effectsOfSql } from "../sql/index.ts";

const MAX_SHOWN = 80;
/** A longer URL could be carrying data out. */
const MAX_URL = 600;
const MAX_CHOICES = 64;
const PATCH_HEADER =
  /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/is;

export const shown = (text: string) => shownUpTo(text, MAX_SHOWN);

/** A search gives its patterns as `sought`. */
function reads(path: string, context: CallContext, sought?: string[]): Part[] {
  const file = path.replace(/^file:\/\//, "");
  const places = placeOf(file, context);
  if (places.includes("gate-keys"))
    return [part("gate", "Reads the desk's tokens")];
  const isSecret =
    places.includes("secret") || showsCredentials(file, context, sought);
  if (!isSecret) return [part("read")];
  return [part("secret", `Reads ${shown(path)}, which may hold credentials`)];
}

function writes(path: string, context: CallContext): Part[] {
  const changes = (why: string) => `Changes ${shown(path)}, ${why}`;
  return placeOf(path, context).map((place) => {
    switch (place) {
      case "outside":
        return {
          ...part("outside", changes("outside the project")),
          outsidePath: resolved(path, context),
        };
      case "secret":
        return part("secret", changes("which may hold credentials"));
      case "hooks":
        return part("system", changes("which makes other programs run code"));
      case "gate":
      case "gate-keys":
        return part("gate", changes("which is part of the desk's gate"));
      default:
        return part("edit");
    }
  });
}

/** Every file that a patch in the `*** Begin Patch` format touches. */
function filesOfPatch(patch: string) {
  return patch.split("\n").flatMap((line) => {
    // The agents trim each line first, and count U+0085 as white space, which JavaScript does not.
    const trimmed = line.replaceAll("\u0085", " ").trim();
    const [, verb, path = ""] = PATCH_HEADER.exec(trimmed) ?? [];
    return verb ? { path: path.trim(), isDeleted: /^delete/i.test(verb) } : [];
  });
}

function patches(patch: string, context: CallContext): Part[] {
  const files = filesOfPatch(patch);
  if (files.length === 0 || files.some(({ path }) => path === "")) {
    return [part("unknown", "Applies a patch whose files are unknown")];
  }
  return files.flatMap(({ path, isDeleted }) => [
    ...writes(path, context),
    ...(isDeleted ? effectsOf(`rm -- ${shellQuoted(path)}`, context) : []),
  ]);
}

/** A text in which the tool looks for addresses to open. */
function links(text: string, context: CallContext): Part[] {
  const addresses = text.split(/\s+/).filter((word) => word.includes("://"));
  return addresses.flatMap((address) => url(address, context));
}

/** A search shows what is in the files below its folder. */
function searches(
  path: string,
  context: CallContext,
  sought?: string[],
): Part[] {
  const folder = resolved(path, context);
  const holdsKeys = ["~", "~/.config"].some(
    (one) => folder === "/" || isWithin(resolved(one, context), folder),
  );
  if (!holdsKeys) return reads(path, context, sought);
  return [part("secret", `Searches ${shown(path)}, where credentials are`)];
}

/** Expands `*.{pem,key}` to `*.pem` and `*.key`, up to a limit. */
function expandBraces(glob: string): string[] {
  const choices = [glob];
  for (const one of choices) {
    const [group, list] = /\{([^{}]*)\}/.exec(one) ?? [];
    if (!group || choices.length > MAX_CHOICES) continue;
    choices.push(
      ...`${list}`.split(",").map((x) => one.replace(group, () => x)),
    );
  }
  return choices;
}

/** A glob that selects files. It is tried with each wildcard as nothing and as one letter. */
function picks(glob: string, context: CallContext): Part[] {
  const isSecret = expandBraces(glob.slice(0, 1000))
    .flatMap((one) => one.split(/[\s,]+/))
    .filter((one) => !one.startsWith("!"))
    .map((one) => one.replaceAll("**/", ""))
    .flatMap((one) => ["", "x"].map((fill) => one.replace(/[*?]+/g, fill)))
    .flatMap((path) => placeOf(path, context))
    .some((place) => place === "secret" || place === "gate-keys");
  const says = `Looks in ${shown(glob)}, which may hold credentials`;
  return isSecret ? [part("secret", says)] : [];
}

function seeks(pattern: string): Part[] {
  const says = "Searches for credentials, and would show them";
  return isCredentialSearch(pattern) ? [part("secret", says)] : [];
}

function url(address: string, context: CallContext): Part[] {
  if (/^file:/i.test(address)) {
    return reads(percentDecoded(URL.parse(address)?.pathname ?? ""), context);
  }
  if (/^(?!https?:|about:blank$)[a-z][\w+-]*:(?!\d)/i.test(address.trim())) {
    return [part("unknown", "Opens an address that is not a web page")];
  }
  if (address.length > MAX_URL || maskText(address) !== address) {
    return [
      part("outside", "Sends a credential or a lot of data in an address"),
    ];
  }
  // It is judged as a curl of the URL, but a grant must not be offered for curl.
  const parts = effectsOf(`curl --url ${shellQuoted(address)}`, context);
  return parts.map((one) => ({ ...one, name: undefined }));
}

export const USES = {
  shell: effectsOf,
  sql: (text: string) =>
    effectsOfSql(text).map(({ effect, says }) => part(effect, shown(says))),
  url,
  reads,
  writes,
  patches,
  links,
  searches,
  picks,
  seeks,
} satisfies Record<
  string,
  (text: string, context: CallContext, sought?: string[]) => Part[]
>;
export type Use = keyof typeof USES;
