import {
  type Check,
  failed,
  passed,
  refused,
  warned,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { connectionOfCaller } from "../../service/client.ts";

async function statusOf(
  { url, token }: { url: string; token?: string },
  path: string,
) {
  const response = await fetch(url + path, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
    redirect: "error",
    signal: AbortSignal.timeout(5 * SECOND),
  }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status;
}

async function checkToken(settings: Settings): Promise<Check[]> {
  if (!settings.token) return [];
  const name = "DESK_TOKEN";
  try {
    if ((await statusOf(connectionOfCaller(), "/v1/sources")) === 200)
      return [passed(name, "is accepted")];
  } catch (error) {
    return [refused(name, error)];
  }
  return [
    failed(name, "is not accepted", "Make another with `desk token create`."),
  ];
}

/** A service that is not running is only a warning, since this is run before the first start too. */
export async function checkService(settings: Settings): Promise<Check[]> {
  const name = "Service";
  const { url } = settings;
  const status = await statusOf({ url }, "/readyz");
  if (status === undefined)
    return [warned(name, `nothing answers at ${url}`, "Run desk start")];
  if (status === 200)
    return [passed(name, `ready at ${url}`), ...(await checkToken(settings))];
  if (status === 503) {
    const fix =
      "Mend what else fails here, then restart it. Its log has the cause.";
    return [
      failed(
        name,
        "runs, but cannot write to Redis or has lost a chat platform",
        fix,
      ),
    ];
  }
  const fix = "Set DESK_PORT to a free port, or DESK_URL to the right address.";
  return [failed(name, `something else answers at ${url}`, fix)];
}
