import { InvalidArgumentError } from "commander";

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
