// Judges curl, wget and HTTPie. The catalogue lists each of their options under curl's name for it first.
import { posix } from "node:path";
import { ANYTHING, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { modifies, reads, rememberContent, writes } from "../files.ts";
import {
  carriesLocalData,
  fetches,
  isThisMachine,
  shownHost,
} from "../network.ts";

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/i;
const NAMES_FILE = /^(?:[\w.[\]-]*(?::?=)?@|[\w.-]+=<)([^;]*)/;

interface Request {
  urls: Value[];
  method: string | undefined;
  body: Value[];
  headers: Value[];
}

function httpie(command: Command, { operands }: Arguments): Request {
  const method = METHOD.exec(operands[0]?.text ?? "")?.[0];
  const [url, ...items] = operands.slice(method ? 1 : 0);
  const isHeader = ({ text }: Value) => /^[\w-]+(?:==|:(?!=))/.test(text);
  const headers = items.filter(isHeader);
  const body = items.filter((item) => !isHeader(item));
  if (command.input) body.push(command.input);
  return { urls: url ? [url] : [], method, body, headers };
}

function requestOf(command: Command, args: Arguments): Request {
  if (args.program !== "curl" && args.program !== "wget")
    return httpie(command, args);
  return {
    urls: [...args.operands, ...args.valuesOf("--url")],
    method:
      args.valuesOf("--request").at(-1)?.text ??
      (args.has("--get") ? "GET" : undefined),
    body: args.valuesOf("--data"),
    headers: args.valuesOf("--header"),
  };
}

function judgeDownloads(command: Command, args: Arguments, urls: Value[]) {
  const folder = args.valuesOf("--output-dir").at(-1)?.text ?? ".";
  const named = args.valuesOf("--output");
  if (args.program === "curl" && folder !== ".")
    modifies(command, { text: folder });
  const keepsName =
    args.has("--remote-name") ||
    (args.program === "wget" && named.length === 0);
  const unnamed = (keepsName ? urls : []).map(({ text }) => {
    const name = posix.basename(text.replace(/[?#].*/s, ""));
    return { text: posix.join(folder, name) };
  });
  for (const file of [...named, ...unnamed]) {
    writes(command, file);
    rememberContent(command, file, ANYTHING);
  }
}

export function curl(command: Command, args: Arguments): void {
  const { urls, method, body, headers } = requestOf(command, args);
  const sent = [...body, ...headers];
  const files = sent.flatMap((one) => {
    const text = NAMES_FILE.exec(one.text)?.[1];
    return text === undefined ? [] : { ...one, text };
  });
  files.push(...args.valuesOf("--upload-file"));
  for (const file of files) reads(command, file);
  judgeDownloads(command, args, urls);

  const verb = method?.toUpperCase() ?? (body.length > 0 ? "POST" : "GET");
  for (const url of urls) {
    fetches(command, url);
    if (isThisMachine(url)) continue;
    const host = shownHost(url);
    if (files.length > 0 || sent.some(carriesLocalData)) {
      command.add("outside", `Sends local data to ${host}`);
    }
    if (!/^(?:GET|HEAD|OPTIONS)$/.test(verb)) {
      command.add("ship", `Sends a ${shown(verb)} request to ${host}`);
    }
  }
}
