import { InvalidArgumentError } from "commander";
import type { Args } from "../../src/calls/call.ts";
import { request } from "../service/client.ts";

export type Setting = [path: string, text: string];

export function readSetting(text: string, earlier: Setting[] = []): Setting[] {
  const [, path, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (path === undefined || value === undefined)
    throw new InvalidArgumentError(
      "Write it as NAME=VALUE, such as amount=9000.",
    );
  if (earlier.some(([other]) => other === path))
    throw new InvalidArgumentError(`${path} is set twice.`);
  return [...earlier, [path, value]];
}

/** The held call's arguments with these values, each read as the type that it replaces. */
export async function argsWithSettings(id: string, settings: Setting[]) {
  const { argsWithTexts } = await import("../../src/cards/edit-form.ts");
  const path = `/v1/items/${encodeURIComponent(id)}`;
  const { args = {} } = await request<{ args?: Args }>("GET", path);
  return argsWithTexts(args, settings);
}
