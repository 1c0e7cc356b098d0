// Why a first connection failed, in words that name the fix and hold no password.
import {
  describeHost,
  type SentinelAddress,
} from "../../config/sentinel-address.ts";
import { type Answer, askSentinels } from "./sentinel.ts";

const WHERE = "in REDIS_URL or DESK_QUEUE_URL";
const BAD_LOGIN = /^(?:NOAUTH|WRONGPASS)\b/;

/** Redis goes on to quote a command's arguments, and a TLS library to give its own source line. */
const briefly = (error: string) =>
  error.split(/, with args|\n/)[0]?.replace(/[.: ]+$/, "");

export function whyNotRedis(error: string): string {
  return BAD_LOGIN.test(error)
    ? `(Redis did not accept the login). Mend the user:password@ before the host ${WHERE}.`
    : `(${briefly(error)}). Start it, or mend its address ${WHERE}.`;
}

/** One sentence, with the fix, about a Sentinel that named no primary. */
export function describeSentinelFailure(
  { sentinel, error }: Answer,
  name: string,
): string {
  if (error === undefined)
    return `The Sentinel at ${sentinel} monitors no primary named ${name}. Use the name in its "sentinel monitor" line, in the same letter case.`;
  if (BAD_LOGIN.test(error))
    return `The Sentinel at ${sentinel} did not accept the login. Mend sentinel_password and sentinel_username ${WHERE}; the password before the @ is Redis's.`;
  if (/unknown command .sentinel/i.test(error))
    return `The server at ${sentinel} is a Redis, not a Sentinel. Give the Sentinels' ports, usually 26379.`;
  const fix = /certificate/i.test(error)
    ? "Its certificate must name that host, and tls_ca its authority."
    : "Start it, or check its port and whether it speaks TLS.";
  return `The Sentinel at ${sentinel} gave no answer (${briefly(error)}). ${fix}`;
}

/** ioredis reports every fault of the Sentinels as "unreachable", so they are asked again. */
export async function whyNotSentinels(address: SentinelAddress, error: string) {
  const answers = await askSentinels(address);
  const primary = answers.find((one) => one.primary)?.primary;
  if (primary) {
    return BAD_LOGIN.test(error)
      ? `The Sentinels answered, but Redis did not accept the login. Mend the user:password@ before the hosts ${WHERE}.`
      : `The Sentinels name ${describeHost(primary)} as the primary, which cannot be used (${briefly(error)}). If it is failing over, try again shortly.`;
  }
  // One that is up says more than one that is down.
  const isUp = (one: Answer) => !/ECONNREFUSED|ETIMEDOUT/.test(one.error ?? "");
  const telling = answers.find(isUp) ?? (answers[0] as Answer);
  return `No Sentinel names the primary. ${describeSentinelFailure(telling, address.name)}`;
}
