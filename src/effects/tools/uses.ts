// What follows from each use that a tool can make of an argument.
import { unescape as percentDecoded } from "node:querystring";
import { maskText } from "../../calls/masking.ts";
import { isCredentialSearch } from "../../secrets/searches.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { shorten } from "../../text/shorten.ts";
import type { CallContext } from "../context.ts";
import { type Effect, type Part, PLAIN_WORDS } from "../effect.ts";
import { effectsOf } from "../effects.ts";
import { isWithin, placeOf, resolved } from "../place.ts";
import { effectsOfSql } from "../sql/index.ts";
import { filesOfPatch } from "./patch.ts";

const MAX_SHOWN = 80;
/** More than an address needs to say which page it wants. */
const MAX_URL = 600;
const MAX_CHOICES = 64;

export function part(effect: Effect, says = PLAIN_WORDS[effect]): Part {
  return { effects: [effect], says: { [effect]: says }, touchesGate: false };
}

export const shown = (text: string) =>
  shorten(maskText(text.slice(0, 4096)), MAX_SHOWN);

const atGate = (says: string) => ({
  ...part("system", says),
  touchesGate: true,
});

function reads(path: string, around: CallContext): Part[] {
  const places = placeOf(path.replace(/^file:\/\//, ""), around);
  if (places.includes("gate-keys")) return [atGate("Reads the desk's tokens")];
  if (!places.includes("secret")) return [part("read")];
  return [part("secret", `Reads ${shown(path)}, which may hold credentials`)];
}

function writes(path: string, around: CallContext): Part[] {
  const changes = (rest: string) => `Changes ${shown(path)}, ${rest}`;
  return placeOf(path, around).map((place) => {
    switch (place) {
      case "outside":
        return part("outside", changes("outside the project"));
      case "secret":
        return part("secret", changes("which may hold credentials"));
      case "hooks":
        return part("system", changes("which makes other programs run code"));
      case "gate":
      case "gate-keys":
        return atGate(changes("which is part of the desk's gate"));
      default:
        return part("edit");
    }
  });
}

function patches(patch: string, around: CallContext): Part[] {
  const files = filesOfPatch(patch);
  if (files.length === 0 || files.some(({ path }) => path === "")) {
    return [part("unknown", "Applies a patch whose files cannot be told")];
  }
  return files.flatMap(({ path, isDeleted }) => [
    ...writes(path, around),
    ...(isDeleted ? effectsOf(`rm -- ${shellQuoted(path)}`, around) : []),
  ]);
}

/** A text in which the tool looks for addresses to open. */
function links(text: string, around: CallContext): Part[] {
  const addresses = text.split(/\s+/).filter((word) => word.includes("://"));
  return addresses.flatMap((address) => url(address, around));
}

/** A search shows what is in the files below its folder. */
function searches(path: string, around: CallContext): Part[] {
  const folder = resolved(path, around);
  const holdsKeys = ["~", "~/.config"].some(
    (one) => folder === "/" || isWithin(resolved(one, around), folder),
  );
  if (!holdsKeys) return reads(path, around);
  return [part("secret", `Searches ${shown(path)}, where credentials are`)];
}

/** `*.{pem,key}` as `*.pem` and `*.key`. */
function choicesIn(glob: string): string[] {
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

/** A pattern for files, which is tried with its stars as nothing and as a letter. */
function picks(glob: string, around: CallContext): Part[] {
  const isSecret = choicesIn(glob.slice(0, 1000))
    .flatMap((one) => one.split(/[\s,]+/))
    .filter((one) => !one.startsWith("!"))
    .map((one) => one.replaceAll("**/", ""))
    .flatMap((one) => ["", "x"].map((fill) => one.replace(/[*?]+/g, fill)))
    .flatMap((path) => placeOf(path, around))
    .some((place) => place === "secret" || place === "gate-keys");
  const says = `Looks in ${shown(glob)}, which may hold credentials`;
  return isSecret ? [part("secret", says)] : [];
}

function seeks(pattern: string): Part[] {
  const says = "Searches for credentials, and would show them";
  return isCredentialSearch(pattern) ? [part("secret", says)] : [];
}

function url(address: string, around: CallContext): Part[] {
  if (/^file:/i.test(address)) {
    return reads(percentDecoded(URL.parse(address)?.pathname ?? ""), around);
  }
  if (/^(?!https?:|about:blank$)[a-z][\w+-]*:(?!\d)/i.test(address.trim())) {
    return [part("unknown", "Opens an address that is no web page")];
  }
  if (address.length > MAX_URL || maskText(address) !== address) {
    return [part("outside", "Sends a credential or much data in an address")];
  }
  return effectsOf(`curl --url ${shellQuoted(address)}`, around).map((one) => ({
    ...one,
    name: undefined,
  }));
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
} satisfies Record<string, (text: string, around: CallContext) => Part[]>;
export type Use = keyof typeof USES;
