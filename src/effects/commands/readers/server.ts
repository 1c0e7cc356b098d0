// Judges servers that other machines could reach.
import { isOption, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { isDisposable } from "../files.ts";
import { isThisMachine } from "../network.ts";

const EVERY_ADDRESS =
  /^(?:--?[\w.-]+=|-[a-zA-Z])?(?:\w+:\/\/)?(?:(?:0\.0\.0\.0|\[::\])(?::[\d\0]+)*\/?|::)$|^--(?:ip|host|bind)=\*$|^(?:0|\*|https?:\/\/[*+]):\d+$/;
const ONLY_PORT = /^:?[\d\0]+$/;

export const isEveryAddress = ({ text }: Value) => EVERY_ADDRESS.test(text);

/** For the words of any program that could be a server. Vite and its like take a bare `--host` for every address. */
export function checkListening(command: Command, words: Value[]): void {
  const isOpen = words.some((word, at) => {
    const next = words[at + 1];
    const isBareHost = word.text === "--host" && (!next || isOption(next));
    return isBareHost || isEveryAddress(word);
  });
  if (isOpen) command.add("outside", "Opens a server to the network");
}

/** Build output is made to be seen, but the project's own folder has its sources and its `.env`. */
export function fileServer(command: Command, args: Arguments): void {
  const addresses = args
    .valuesOf("--bind")
    .filter(({ text }) => !ONLY_PORT.test(text));
  const isLocal = (one: Value) => isThisMachine(one) && !isEveryAddress(one);
  const isHarmless =
    addresses.length > 0
      ? addresses.every(isLocal)
      : isDisposable(command, { text: "." });
  if (isHarmless) return;
  const folder = shown(command.location.cwd);
  command.add(
    "outside",
    `Serves ${folder} to the network, not only to localhost`,
  );
}
