import { Option } from "commander";
import type { ChatAdapter } from "../../../adapters/chat/adapter.ts";
import { Refusal } from "../../../src/refusal.ts";

export interface InitOptions {
  here?: boolean;
  person?: string;
  timezone?: string;
  /** If undefined, pair only at a terminal, and only if the person has no id yet. */
  pair?: boolean;
  wait: string;
  user?: boolean;
  http?: boolean;
  unattended?: boolean;
  json?: boolean;
  /** The flags of each chat platform and coding agent. */
  [flag: string]: string | boolean | undefined;
}

/** The values given for one platform: `user`, `channel`, `app-id`, and each token under its variable. */
export type ChatFlags = Record<string, string>;

export const flagOf = (name: string) =>
  `--${name.toLowerCase().replaceAll("_", "-")}`;

/** Removes the quotes or prefix that may have been pasted with a value. */
export const unwrapPasted = (pasted: string) =>
  pasted
    .trim()
    .replace(/^["']|["']$/g, "")
    .replace(/^Bot\s+/i, "");

/** The flags by which a platform's tokens and ids can be given without a terminal. */
export function chatFlags({ name, title, guide }: ChatAdapter) {
  const flags = guide.tokens.map(({ variable, label, shape, hint }) => ({
    key: variable,
    option: new Option(
      `${flagOf(variable)} <token>`,
      `the ${title} ${label.toLowerCase()}, to save in .env`,
    ),
    shape,
    takes: `a token that ${hint}`,
  }));
  function addId(
    key: string,
    help: string,
    id: { shape: RegExp; example: string },
  ) {
    const option = new Option(`--${name}-${key} <id>`, help);
    const takes = `an id such as ${id.example}, not a name. Or use --pair, which finds it`;
    flags.push({ key, option, shape: id.shape, takes });
  }
  addId(
    "user",
    `the person's ${title} id, in place of pairing`,
    guide.ids.user,
  );
  addId(
    "channel",
    `the id of the ${title} channel for cards`,
    guide.ids.channel,
  );
  if (guide.invite) {
    flags.push({
      key: "app-id",
      option: new Option(
        `--${name}-app-id <id>`,
        "the application's id, to print the invite link before there is a token",
      ),
      shape: /^\d*$/,
      takes: "the application's id, which is all digits",
    });
  }
  return flags;
}

/** A refusal never repeats the value, which may be a token that was given to the wrong flag. */
export function readChatFlags(adapter: ChatAdapter, options: InitOptions) {
  const values: ChatFlags = {};
  for (const { key, option, shape, takes } of chatFlags(adapter)) {
    const given = options[option.attributeName()];
    if (typeof given !== "string") continue;
    values[key] = unwrapPasted(given);
    if (!shape.test(values[key]))
      throw new Refusal("invalid", `${option.long} takes ${takes}.`);
  }
  return values;
}
