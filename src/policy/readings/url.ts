import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { domainToUnicode } from "node:url";
import { type Answer, NO, UNSURE, YES } from "../answer.ts";
import { Patterns, regexIn } from "../patterns/pattern.ts";
import { MAX_PARSED, type Reading } from "./reading.ts";

const PARTS = /^(?<origin>(?:[^/]*:\/\/)?(?<host>[^/?#]*))(?<path>[^?#]*)/;
/** Parsers disagree on a backslash or a space in the host, and a second address may be fetched too. */
const DISPUTED = /^[^/]*\/\/[^/?#]*[\\\s]|\shttps?:\/\//i;

interface Place {
  /** Each with and without its Unicode spelling. */
  hosts: string[];
  addresses: string[];
}

/** Where the URL leads, as a server would see it. */
function placeOf(text: string): Place | undefined {
  if (text.length > MAX_PARSED || DISPUTED.test(text)) return undefined;
  const url = URL.parse(text);
  if (!url) return undefined;
  const name = url.hostname.replace(/\.$/, "");
  const names = name.includes("xn--") ? [name, domainToUnicode(name)] : [name];
  const hosts = names.map((one) => (url.port ? `${one}:${url.port}` : one));
  const path = posix.normalize(percentDecoded(url.pathname) || "/");
  const paths = path === "/" ? [path, ""] : [path];
  const addresses = hosts.flatMap((host) =>
    paths.map(
      (one) => `${url.protocol}//${host}${one}${url.search}${url.hash}`,
    ),
  );
  return { hosts, addresses };
}

function compilePlace(source: string): (place: Place) => Answer {
  if (regexIn(source)) {
    const regex = new Patterns([source]);
    return ({ addresses }) => (regex.fitsAny(addresses) ? YES : NO);
  }
  const {
    origin = "",
    host = "",
    path = "",
  } = PARTS.exec(source)?.groups ?? {};
  const rest = source.slice(origin.length + path.length);
  const whole = new Patterns([origin + percentDecoded(path) + rest]);
  const hosts = new Patterns([host]);
  // The star of `https://example.com*` is meant for a path, not for example.com.other.test.
  const [, name] = /^(.*[a-z\d])\*$/i.exec(host) ?? [];
  const meant = name ? new Patterns([name, `${name}:*`]) : hosts;
  return (place) => {
    if (!whole.fitsAny(place.addresses) || !hosts.fitsAny(place.hosts))
      return NO;
    return meant.fitsAny(place.hosts) ? YES : UNSURE;
  };
}

export const url: Reading = {
  isDefault: (_key, pattern) => /^https?:\/\//i.test(pattern),

  compile(sources) {
    const patterns = new Patterns(sources);
    const tests = sources.map(compilePlace);
    return (value) => {
      const place = placeOf(value);
      if (!place) return UNSURE;
      const answers = tests.map((test) => test(place));
      const best = [YES, UNSURE].find((one) => answers.includes(one)) ?? NO;
      return best | patterns.test(value);
    };
  },
};
