// Explains why a first connection failed, with the fix and without the password.
import {
  describeHost,
  type SentinelAddress,
} from "../../config/sentinel-address.ts";
import { type Answer, askSentinels } from "./sentinel.ts";

const WHERE = "in REDIS_URL or DESK_QUEUE_URL";
const BAD_LOGIN = /^(?:NOAUTH|WRONGPASS)\b/;

/** Cuts off the arguments that Redis quotes, and the source location that OpenSSL adds. */
const briefly = (error: string) =>
  error.split(/, with args|\n/)[0]?.replace(/[.: ]+$/, "");

export function explainRedisFailure(error: string): string {
  return BAD_LOGIN.test(error)
    ? `(Redis did not accept the login). Fix the user:password@ before the host ${WHERE}.`
    : `(${briefly(error)}). Start it, or fix its address ${WHERE}.`;
}

/** For a Sentinel that named no primary. */
export function describeSentinelFailure(
  { sentinel, error }: Answer,
  name: string,
): string {
  if (error === undefined)
    return `The Sentinel at ${sentinel} monitors no primary named ${name}. Use the name in its "sentinel monitor" line, in the same letter case.`;
  if (BAD_LOGIN.test(error))
    return `The Sentinel at ${sentinel} did not accept the login. Fix sentinel_password and sentinel_username ${WHERE}; the password before the @ is Redis's.`;
  if (/unknown command .sentinel/i.test(error))
    return `The server at ${sentinel} is a Redis, not a Sentinel. Give the Sentinels' ports, usually 26379.`;
  const fix = /certificate/i.test(error)
    ? "Its certificate must name that host, and tls_ca its authority."
    : "Start it, or check its port and whether it speaks TLS.";
  return `The Sentinel at ${sentinel} gave no answer (${briefly(error)}). ${fix}`;
}

/** ioredis reports every Sentinel problem as "unreachable", so ask them again to find the cause. */
export async function explainSentinelFailure(
  address: SentinelAddress,
  error: string,
) {
  const answers = await askSentinels(address);
  const primary = answers.find((one) => one.primary)?.primary;
  if (primary) {
    return BAD_LOGIN.test(error)
      ? `The Sentinels answered, but Redis did not accept the login. Fix the user:password@ before the hosts ${WHERE}.`
      : `The Sentinels name ${describeHost(primary)} as the primary, which cannot be used (${briefly(error)}). If it is failing over, try again shortly.`;
  }
  // A Sentinel that is up gives a more useful error than one that is down.
  const isUp = (one: Answer) => !/ECONNREFUSED|ETIMEDOUT/.test(one.error ?? "");
  const answer = answers.find(isUp) ?? (answers[0] as Answer);
  return `No Sentinel names the primary. ${describeSentinelFailure(answer, address.name)}`;
}
