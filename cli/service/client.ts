import { readOwnerToken } from "../../src/config/data-folder.ts";
import { Refusal } from "../../src/refusal.ts";
import { readSettings } from "../settings.ts";

/** The holder of DESK_TOKEN, or else the local owner. */
export function connectionOfCaller() {
  const { url, dataDir, token = readOwnerToken(dataDir) } = readSettings();
  if (!token) {
    throw new Refusal(
      "unauthenticated",
      "There is no token. Set DESK_TOKEN, or run this in the folder where `desk start` runs.",
    );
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
      `Decision Desk does not answer at ${url}. Run \`desk start\`, or set DESK_URL.`,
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
