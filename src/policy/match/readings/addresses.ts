import { domainToASCII, domainToUnicode } from "node:url";
import emailAddresses from "email-addresses";
import { NO, UNSURE, YES } from "../answer.ts";
import { Patterns, regexIn } from "../pattern.ts";
import { compilePlain, MAX_PARSED, type Test } from "./text.ts";

/** Most addresses look like this, and need no parser. */
const BARE = /^[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)*$/;
/** The parser's time grows with the square of its input, so it gets one short mailbox at a time. */
const MAILBOX = /(?:"[^"]*"|[^,])+/g;
const MAX_MAILBOX = 400;
/** Some mail servers forward `x%other.test@` and `other.test!x@` to that other host. */
const ROUTED = /[%!]/;
const INTERNATIONAL = /xn--|[^ -~]/i;

/** The address, and anything in its name or comments that a careless mailer could take for one. */
function addressesOf(mailbox: string): string[] | undefined {
  if (BARE.test(mailbox)) return [mailbox];
  if (mailbox.length > MAX_MAILBOX) return undefined;
  const parsed = emailAddresses.parseOneAddress(mailbox);
  if (parsed?.type !== "mailbox" || ROUTED.test(parsed.local)) return undefined;
  const words = mailbox.split(/[\s<>(),;:"]+/);
  return [parsed.address, ...words.filter((one) => one.includes("@"))];
}

/** Punycode, full-width letters and the like all reach the same domain. */
function spellingsOf(address: string): string[] {
  const [, local, domain = ""] = /^(.*)@(.*)$/s.exec(address) ?? [];
  const others = [domainToASCII(domain), domainToUnicode(domain)];
  return [address, ...others.map((one) => `${local}@${one}`)];
}

export const isAddressPattern = (pattern: string) =>
  pattern.includes("@") &&
  (regexIn(pattern) !== undefined || !/[ :/]/.test(pattern));

export function compileAddresses(sources: string[]): Test {
  const patterns = new Patterns(sources);
  const testText = compilePlain(sources);
  const test = (address: string) => {
    const answer = patterns.test(address);
    if (answer !== NO || !INTERNATIONAL.test(address)) return answer;
    return patterns.fitsAny(spellingsOf(address)) ? YES : NO;
  };
  return (value) => {
    let answer = testText(value);
    if (!value.includes("@")) return answer;
    if (value.length > MAX_PARSED) return UNSURE;
    if (BARE.test(value) && !INTERNATIONAL.test(value)) return answer;
    for (const [mailbox] of value.matchAll(MAILBOX)) {
      const trimmed = mailbox.replace(/^ +/, "");
      const found = trimmed === "" ? [] : addressesOf(trimmed);
      if (!found) return UNSURE;
      for (const address of found) answer |= test(address);
      if (answer === UNSURE) break;
    }
    return answer;
  };
}
