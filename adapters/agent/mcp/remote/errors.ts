// What the client is told when a request fails. It never includes the body of the server's response,
// which might reveal the credentials to the agent.
import {
  InsufficientScopeError,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { objectIn } from "../../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import {
  fieldsOf,
  METHOD_NOT_FOUND,
  OUTCOME_UNKNOWN,
  REFUSED,
} from "../message.ts";

/** Failures that happen before a request has left this machine. */
const NOT_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|.*CONNECT_TIMEOUT|.*CERT.*)$/;
const PLAIN_SCOPES = /^[\w:./ -]{1,200}$/;

export function statusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  return error instanceof SdkHttpError ? error.status : undefined;
}

/** An unknown method gets a 404, just as a lost session does, so only the body tells them apart. */
export function isUnknownMethod(error: unknown): boolean {
  if (!(error instanceof SdkHttpError) || error.status !== 404) return false;
  const body = objectIn(String(error.data.text));
  return fieldsOf(body?.error).code === METHOD_NOT_FOUND;
}

export function describeError(
  error: unknown,
  origin: string,
): [code: number, reason: string] {
  if (error instanceof Refusal) return [REFUSED, error.message];
  const server = `The server at ${origin}`;
  if (isUnknownMethod(error)) {
    return [METHOD_NOT_FOUND, `${server} has no such method.`];
  }
  if (error instanceof InsufficientScopeError) {
    const { requiredScope = "" } = error;
    const scope = PLAIN_SCOPES.test(requiredScope)
      ? `the scope "${requiredScope}"`
      : "a wider scope";
    return [
      REFUSED,
      `${server} refused the gate (HTTP 403), so nothing was run: it wants ${scope}. Whoever runs the gate can add it with \`desk mcp --url URL --login --scope SCOPES\`, or give another --header.`,
    ];
  }
  const status = statusOf(error);
  if (status === 401 || status === 403) {
    const fix = "Give `desk mcp` a --header, or sign in with --login.";
    return [REFUSED, `${server} refused the gate (HTTP ${status}). ${fix}`];
  }
  if (status && status < 500) {
    return [REFUSED, `${server} answered HTTP ${status}.`];
  }
  const { code } = fieldsOf(error instanceof Error ? error.cause : undefined);
  if (NOT_SENT.test(String(code))) {
    return [REFUSED, `${server} cannot be reached (${code}).`];
  }
  const cause = status ? `HTTP ${status}` : (code ?? messageOf(error));
  return [
    OUTCOME_UNKNOWN,
    `${server} failed (${cause}). It may have acted on the request all the same.`,
  ];
}
