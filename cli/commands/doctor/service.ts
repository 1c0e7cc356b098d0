import {
  type Address,
  exchange,
} from "../../../adapters/agent/client/connection.ts";
import { addressOf } from "../../../src/config/address.ts";
import {
  type Check,
  failed,
  passed,
  refused,
  warned,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { objectIn } from "../../../src/input/json.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { connectionOfCaller } from "../../service/client.ts";

/** `detail` is the cause that a refusal gives. */
async function answerTo(address: Address, path: string) {
  const request = { path, timeoutMs: 5 * SECOND };
  const reply = await exchange(address, request).catch(() => undefined);
  return { status: reply?.code, detail: objectIn(reply?.text ?? "")?.detail };
}

async function checkToken(settings: Settings): Promise<Check[]> {
  if (!settings.token) return [];
  const name = "DESK_TOKEN";
  try {
    const { status } = await answerTo(connectionOfCaller(), "/v1/sources");
    if (status === 200) return [passed(name, "is accepted")];
  } catch (error) {
    return [refused(name, error)];
  }
  return [
    failed(name, "is not accepted", "Make another with `desk token create`."),
  ];
}

/** Whether the desk at this one's own address knows nothing of its owner. */
async function isAnotherDesk({ url, host, port, token, redisUrl }: Settings) {
  if (token || redisUrl || url !== addressOf(host, port)) return false;
  try {
    return (await answerTo(connectionOfCaller(), "/v1/sources")).status === 401;
  } catch {
    // This desk has never listened there, so it has no token to send.
    return true;
  }
}

/** A service that is not running is only a warning, since this is run before the first start too. */
export async function checkService(settings: Settings): Promise<Check[]> {
  const name = "Service";
  const { url } = settings;
  const { status, detail = "" } = await answerTo({ url }, "/readyz");
  if (status === undefined)
    return [warned(name, `nothing answers at ${url}`, "Run desk start")];
  if (status === 200 && (await isAnotherDesk(settings))) {
    const found = `the desk at ${url} is not the one that commands mean here`;
    const fix =
      "Run them in that desk's folder, or set DESK_CONFIG. For a second desk, set DESK_PORT to a free port.";
    return [warned(name, found, fix)];
  }
  if (status === 200)
    return [passed(name, `ready at ${url}`), ...(await checkToken(settings))];
  if (status === 503) {
    const fix = "Mend that and what else fails here. Its log may say more.";
    return [failed(name, `runs, but is not ready. ${detail}`, fix)];
  }
  const fix = "Set DESK_PORT to a free port, or DESK_URL to the right address.";
  return [failed(name, `something else answers at ${url}`, fix)];
}
