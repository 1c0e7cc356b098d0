import { Option } from "commander";
import type { PlatformEntry } from "../../../adapters/chat/entry.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { InitOptions } from "./options.ts";

/** A platform's flags as given: tokens by their variable, the others by the end of their name. */
export type Flags = Record<string, string>;

export const flagOf = (name: string) =>
  `--${name.toLowerCase().replaceAll("_", "-")}`;

export const tidyToken = (pasted: string) =>
  pasted
    .trim()
    .replace(/^["']|["']$/g, "")
    .replace(/^Bot\s+/i, "");

export function valueFlags({ name, title, guide }: PlatformEntry) {
  const id = (key: "user" | "channel", help: string) => {
    const { shape, example } = guide.ids[key];
    const takes = `an id such as ${example}, not a name. Or use --pair, which finds it`;
    return { key, help, shape, takes };
  };
  const tokens = guide.tokens.map(({ variable, help, shape, hint }) => ({
    key: variable,
    option: new Option(`${flagOf(variable)} <token>`, help),
    shape,
    takes: `a token that ${hint}`,
    tidy: tidyToken,
  }));
  const ids = [
    ...(guide.flags ?? []),
    id("user", `the person's ${title} id, in place of pairing`),
    id("channel", "the channel for cards"),
  ].map((flag) => ({
    ...flag,
    option: new Option(`--${name}-${flag.key} <id>`, flag.help),
    // Not put in upper case, in which the name `general` would pass for an id.
    tidy: (given: string) => given.trim(),
  }));
  return [...tokens, ...ids];
}

/** Never echoes a value, which may be a token given to the wrong flag. */
export function readFlags(platform: PlatformEntry, options: InitOptions) {
  const flags: Flags = {};
  for (const { key, option, shape, takes, tidy } of valueFlags(platform)) {
    const given = options[option.attributeName()];
    if (typeof given !== "string") continue;
    flags[key] = tidy(given);
    if (!shape.test(flags[key]))
      throw new Refusal("invalid", `${option.long} takes ${takes}.`);
  }
  return flags;
}
