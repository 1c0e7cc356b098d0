// A Redis behind Sentinels, as one URL. `URL` cannot read it, because it has several hosts.
// No message quotes the address: a password with a stray "/" may end up in any part of it.
import { Refusal } from "../refusal.ts";

export type SentinelAddress = ReturnType<typeof parseSentinelAddress>;

const FORM =
  /^(?<scheme>\w+)\+sentinel:\/\/(?:(?<login>[^/?]*)@)?(?<hosts>[^/?]*)(?<path>[^?]*)\??(?<query>.*)$/is;
const HOST =
  /^(?:\[(?<ipv6>[\da-f:.]+)\]|(?<name>[\w.-]+))(?::(?<port>\d+))?$/i;
const OPTIONS = [
  "sentinel_username",
  "sentinel_password",
  "sentinel_tls",
  "tls_ca",
];
const EXAMPLE = "redis+sentinel://:password@one:26379,two:26379/mymaster";
const ESCAPES =
  "In a password, write % as %25, / as %2F, ? as %3F and & as %26.";

export const isSentinelAddress = (text: string) =>
  /^rediss?\+sentinel:\/\//i.test(text);

function refuse(problem: string): never {
  throw new Refusal("invalid", problem);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return refuse(`has a % that is not an escape. ${ESCAPES}`);
  }
}

/** Splits at the first separator and decodes both sides. A "+" is kept, since passwords have them. */
function splitOnce(text: string, separator: string): [string, string] {
  const [first = "", ...rest] = text.split(separator);
  return [decode(first), decode(rest.join(separator))];
}

function readHost(text: string, index: number) {
  const { ipv6, name, port = "26379" } = HOST.exec(text.trim())?.groups ?? {};
  const host = ipv6 ?? name;
  if (!host || Number(port) < 1 || Number(port) > 65535)
    refuse(`needs host:port for Sentinel ${index + 1}, as in ${EXAMPLE}.`);
  return { host, port: Number(port) };
}

function readPath(path: string) {
  const [name, db = "0", ...more] = path.split("/").filter(Boolean);
  if (!name)
    refuse(
      `must end in the name under which the Sentinels monitor the primary, as in ${EXAMPLE}.`,
    );
  if (!/^\d+$/.test(db) || more.length > 0)
    refuse("may have only a database's number after the primary's name.");
  return { name: decode(name), db: Number(db) };
}

function readOptions(query: string): Map<string, string> {
  const options = new Map<string, string>();
  for (const option of query.split("&").filter(Boolean)) {
    const [key, value] = splitOnce(option, "=");
    const name = key.toLowerCase();
    if (!OPTIONS.includes(name))
      refuse(`has an option other than ${OPTIONS.join(", ")}. ${ESCAPES}`);
    if (options.has(name)) refuse(`has ${name} twice. Keep one.`);
    options.set(name, value);
  }
  return options;
}

/** A refusal's message is worded to follow the variable's name. */
export function parseSentinelAddress(text: string) {
  const parts = FORM.exec(text)?.groups ?? {};
  const { scheme = "", login = "", hosts = "", path = "", query = "" } = parts;
  if (path.includes("@") || (!path && query.includes("@")))
    refuse(`must be an address like ${EXAMPLE}. ${ESCAPES}`);
  if (login && !login.includes(":"))
    refuse("needs a colon before its password: user:password@ or :password@.");
  const [username, password] = splitOnce(login, ":");
  const sentinels = hosts.split(",").map(readHost);
  const options = readOptions(query);

  const tls = scheme.toLowerCase() === "rediss";
  const tlsOption = (options.get("sentinel_tls") ?? String(tls)).toLowerCase();
  if (tlsOption !== "true" && tlsOption !== "false")
    refuse("must have sentinel_tls=true or sentinel_tls=false.");
  const sentinelTls = tlsOption === "true";
  const caFile = options.get("tls_ca");
  if (caFile && !tls && !sentinelTls)
    refuse("has tls_ca but no TLS. Start it with rediss+sentinel://.");
  return {
    ...readPath(path),
    sentinels,
    username,
    password,
    sentinelUsername: options.get("sentinel_username"),
    sentinelPassword: options.get("sentinel_password"),
    tls,
    sentinelTls,
    caFile,
  };
}

export const describeHost = ({ host, port }: { host: string; port: number }) =>
  host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;

/** Without its passwords. */
export function describeSentinelAddress(address: SentinelAddress): string {
  const hosts = address.sentinels.map(describeHost).join(",");
  return `${address.tls ? "rediss" : "redis"}+sentinel://${hosts}/${address.name}`;
}
