import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { domainToUnicode } from "node:url";
import { type Answer, NO, UNSURE, YES } from "../answer.ts";
import { Patterns, regexIn } from "../pattern.ts";
import { MAX_PARSED, type Test } from "./text.ts";

const PARTS = /^((?:[^/]*:\/\/)?)([^/?#]*)([^?#]*)(.*)$/s;
const DEFAULT_PORT =
  /(?<=^https:\/\/[^/]*):443(?=\/|$)|(?<=^http:\/\/[^/]*):80(?=\/|$)/i;
/** Parsers disagree on a backslash or a space in the host, and a second address may be fetched too. */
const AMBIGUOUS = /^[^/]*\/\/[^/?#]*[\\\s]|\shttps?:\/\//i;
/** Servers disagree on whether `..%2f` and `..;/` lead up. */
const HIDDEN_PARENT = /[/\\]\.\.(?:[/\\;]|$)/;

/** Where a URL leads, as a server would see it. Each list holds spellings of one thing. */
interface Destination {
  hosts: string[];
  addresses: string[];
  /** The part after `#`, which the server never gets. */
  fragment: string;
}

function destinationOf(url: URL, port: string): Destination {
  const name = url.hostname.replace(/\.$/, "");
  const names = name.includes("xn--") ? [name, domainToUnicode(name)] : [name];
  const hosts = names.map((one) => (port ? `${one}:${port}` : one));
  const path = posix.normalize(percentDecoded(url.pathname) || "/");
  const paths = path === "/" ? [path, ""] : [path];
  const addresses = hosts.flatMap((host) =>
    paths.map((one) => `${url.protocol}//${host}${one}${url.search}`),
  );
  return { hosts, addresses, fragment: url.hash };
}

function compileDestination(
  source: string,
): (destination: Destination) => Answer {
  const spelled = ({ addresses, fragment }: Destination) =>
    source.includes("#") ? addresses.map((one) => one + fragment) : addresses;
  if (regexIn(source)) {
    const regex = new Patterns([source]);
    return (destination) => (regex.fitsAny(spelled(destination)) ? YES : NO);
  }
  const [, scheme, host = "", path = "", rest] =
    PARTS.exec(source.replace(DEFAULT_PORT, "")) ?? [];
  const whole = new Patterns([scheme + host + percentDecoded(path) + rest]);
  const hosts = new Patterns([host]);
  // The star of `https://example.com*` is meant for a path, not for example.com.other.test.
  const [, name] = /^(.*[a-z\d])\*$/i.exec(host) ?? [];
  const intended = name ? new Patterns([name, `${name}:*`]) : hosts;
  return (destination) => {
    const fits =
      whole.fitsAny(spelled(destination)) && hosts.fitsAny(destination.hosts);
    if (!fits) return NO;
    return intended.fitsAny(destination.hosts) ? YES : UNSURE;
  };
}

export const isUrlPattern = (pattern: string) => /^https?:\/\//i.test(pattern);

export function compileUrl(sources: string[]): Test {
  const patterns = new Patterns(sources);
  const tests = sources.map(compileDestination);
  const test = (destination: Destination) => {
    const answers = tests.map((one) => one(destination));
    return [YES, UNSURE].find((best) => answers.includes(best)) ?? NO;
  };
  return (value) => {
    if (value.length > MAX_PARSED || AMBIGUOUS.test(value)) return UNSURE;
    const parsed = URL.parse(value);
    if (!parsed || HIDDEN_PARENT.test(percentDecoded(parsed.pathname))) {
      return UNSURE;
    }
    const answer =
      test(destinationOf(parsed, parsed.port)) | patterns.test(value);
    // A rule against a host is probably meant for its other ports too.
    if (answer !== NO || !parsed.port) return answer;
    return test(destinationOf(parsed, "")) === NO ? NO : UNSURE;
  };
}
