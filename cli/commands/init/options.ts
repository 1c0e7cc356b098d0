import { Option } from "commander";
import type { ChatAdapter } from "../../../adapters/chat/adapter.ts";
import { Refusal } from "../../../src/refusal.ts";

export interface InitOptions {
  here?: boolean;
  person?: string;
  group?: string[];
  timezone?: string;
  /** If undefined, pair only at a terminal, and only if the person has no id yet. */
  pair?: boolean;
  wait?: string;
  user?: boolean;
  http?: boolean;
  sandbox?: boolean;
  unattended?: boolean;
  json?: boolean;
  /** The flags of each chat platform and coding agent. */
  [flag: string]: string | string[] | boolean | undefined;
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
  const tokens = guide.tokens.map(({ variable, label, shape, hint }) => ({
    key: variable,
    flag: `${flagOf(variable)} <token>`,
    help: `the ${title} ${label.toLowerCase()}, to save in .env`,
    shape,
    takes: `a token that ${hint}`,
  }));
  const id = (key: "user" | "channel", help: string) => ({
    key,
    flag: `--${name}-${key} <id>`,
    help,
    shape: guide.ids[key].shape,
    takes: `an id such as ${guide.ids[key].example}, not a name. Or use --pair, which finds it`,
  });
  const appId = {
    key: "app-id",
    flag: `--${name}-app-id <id>`,
    help: "the application's id, to print the invite link before there is a token",
    shape: /^\d*$/,
    takes: "the application's id, which is all digits",
  };
  return [
    ...tokens,
    id("user", `the person's ${title} id, in place of pairing`),
    id("channel", `the id of the ${title} channel for cards`),
    ...(guide.invite ? [appId] : []),
  ];
}

/** A refusal never repeats the value, which may be a token that was given to the wrong flag. */
export function readChatFlags(adapter: ChatAdapter, options: InitOptions) {
  const values: ChatFlags = {};
  for (const { key, flag, shape, takes } of chatFlags(adapter)) {
    const option = new Option(flag);
    const given = options[option.attributeName()];
    if (typeof given !== "string") continue;
    values[key] = unwrapPasted(given);
    if (!shape.test(values[key]))
      throw new Refusal("invalid", `${option.long} takes ${takes}.`);
  }
  return values;
}
