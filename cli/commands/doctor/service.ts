import type { Address } from "../../../adapters/agent/client/connection.ts";
import { exchange } from "../../../adapters/agent/client/http.ts";
import { addressOf } from "../../../src/config/address.ts";
import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { objectIn } from "../../../src/input/json.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { connectionOfCaller } from "../../service/client.ts";
import { runChecks } from "./run.ts";

/** `status` is undefined if nothing answers. `detail` is the cause that an error response gives. */
async function get(address: Address, path: string) {
  const request = { path, timeoutMs: 5 * SECOND };
  const reply = await exchange(address, request).catch(() => undefined);
  return { status: reply?.code, detail: objectIn(reply?.text ?? "")?.detail };
}

async function checkToken({ token }: Settings) {
  if (!token) return undefined;
  const { status } = await get(connectionOfCaller(), "/v1/sources");
  if (status === 200) return passed("DESK_TOKEN", "is accepted");
  const fix = "Make another with `desk token create`.";
  return failed("DESK_TOKEN", "is not accepted", fix);
}

/** Whether another desk listens at this one's address. It would not know the owner's token. */
async function isAnotherDesk({ url, host, port, token, redisUrl }: Settings) {
  if (token || redisUrl || url !== addressOf(host, port)) return false;
  try {
    return (await get(connectionOfCaller(), "/v1/sources")).status === 401;
  } catch {
    // This desk has never listened there, so it has no token to send.
    return true;
  }
}

/** A service that is not running is only a warning, since doctor is also run before the first start. */
export async function checkService(settings: Settings): Promise<Check[]> {
  const name = "Service";
  const { url } = settings;
  const { status, detail = "" } = await get({ url }, "/readyz");
  if (status === undefined)
    return [warned(name, `nothing answers at ${url}`, "Run desk start")];
  if (status === 200 && (await isAnotherDesk(settings))) {
    const found = `the desk at ${url} is not the one that commands in this folder use`;
    const fix =
      "Run them in that desk's folder, or set DESK_CONFIG. For a second desk, set DESK_PORT to a free port.";
    return [warned(name, found, fix)];
  }
  if (status === 200) {
    const token = await runChecks({ DESK_TOKEN: () => checkToken(settings) });
    return [passed(name, `ready at ${url}`), ...token];
  }
  if (status === 503) {
    const fix =
      "Fix that and any other failure listed here. Its log may say more.";
    return [failed(name, `runs, but is not ready. ${detail}`, fix)];
  }
  const fix = "Set DESK_PORT to a free port, or DESK_URL to the right address.";
  return [failed(name, `something else answers at ${url}`, fix)];
}
