import { addressOf } from "../../src/config/address.ts";
import { readOwnerToken } from "../../src/config/data-folder.ts";
import type { Settings } from "../../src/config/settings.ts";
import { Refusal } from "../../src/refusal.ts";
import { readSettings, savedToken } from "../settings.ts";

/** A desk's addresses all count as one. `named` is the address that stands beside a saved token. */
function addressesOfToken(settings: Settings, named?: string): string[] {
  const { lastStart, host, port } = settings;
  const ofDesk = lastStart?.addresses ?? [addressOf(host, port)];
  return named && !ofDesk.includes(named) ? [named] : ofDesk;
}

const spelledOneWay = (url: string) =>
  new URL(url).href.replace("//localhost:", "//127.0.0.1:");

function refuseOtherAddress(url: string, whose: string, known: string[]) {
  if (known.map(spelledOneWay).includes(spelledOneWay(url))) return;
  throw new Refusal(
    "unauthenticated",
    `${whose} is for the desk at ${known[0]}, so it was not sent to ${url}. For another desk, set DESK_TOKEN in the environment. If this one has moved, run \`desk start\`.`,
  );
}

/** The holder of DESK_TOKEN, or else the local owner. A token from a file goes only to its own desk. */
export function connectionOfCaller() {
  const settings = readSettings();
  const { url, dataDir, token = readOwnerToken(dataDir) } = settings;
  if (!token) {
    throw new Refusal(
      "unauthenticated",
      `There is no token in ${dataDir}. If this desk is new, run \`desk start\`. For a desk in another folder set DESK_CONFIG, and for one that runs elsewhere, DESK_URL and DESK_TOKEN.`,
    );
  }
  const saved = savedToken();
  if (saved) {
    const known = addressesOfToken(settings, saved.url);
    refuseOtherAddress(url, `The token in ${saved.file}`, known);
  } else if (!settings.token) {
    refuseOtherAddress(url, "The owner's token", addressesOfToken(settings));
  }
  return { url, token };
}

/** Sends a request as the caller. A failure is a Refusal. */
export async function send(
  method: string,
  path: string,
  body?: unknown,
): Promise<Response> {
  const { url, token } = connectionOfCaller();
  const response = await fetch(url + path, {
    method,
    headers: { authorization: `Bearer ${token}`, "user-agent": "desk-cli" },
    body: JSON.stringify(body),
    redirect: "error",
  }).catch(() => {
    throw new Refusal(
      "unavailable",
      `Decision Desk does not answer at ${url}. Run \`desk start\`, or \`desk service install\` to keep it running. For a desk that runs elsewhere, set DESK_URL.`,
    );
  });
  if (response.ok) return response;
  const problem = (await response.json().catch(() => ({}))) as {
    detail?: string;
  };
  const isBadInput = response.status === 400 || response.status === 413;
  throw new Refusal(
    isBadInput ? "invalid" : "conflict",
    problem.detail ??
      `${url} answered ${response.status}. Is that Decision Desk?`,
  );
}

export async function request<T>(
  method: string,
  path: string,
  body?: unknown,
): Promise<T> {
  const response = await send(method, path, body);
  return (await response.json().catch(() => {
    throw new Refusal(
      "unavailable",
      `${response.url} did not answer in JSON. Check DESK_URL.`,
    );
  })) as T;
}
