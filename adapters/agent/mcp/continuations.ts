import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../../../src/time/duration.ts";
import type { Fields, Message } from "./message.ts";

/** Before 2026-07-28: the call cannot start until the user has visited a page, such as a sign-in. */
const URL_ELICITATION_REQUIRED = -32042;

/** After a visit to a page, the call is sent again unchanged, so `hasInput` is false. */
function signatureOf(params: Fields, requestState: unknown, hasInput: boolean) {
  return [params.name, params.arguments ?? {}, requestState, hasInput];
}

/**
 * A server that needs input ends the request, and the client sends the call again with that input.
 * It is still the approved call, so it may reuse the idempotency key once. The desk then repeats
 * the approval, unless a pause or a block has come since.
 */
export class Continuations {
  #expected: { signature: unknown; key: string; expiresAt: number }[] = [];

  /** Returns true if the response asks the client to continue the call, so that it has not ended. */
  expect(
    { params }: Message,
    { result, error }: Message,
    key: string,
  ): boolean {
    const needsInput = result.resultType === "input_required";
    if (!needsInput && error.code !== URL_ELICITATION_REQUIRED) return false;
    const signature = signatureOf(params, result.requestState, needsInput);
    this.#expected.push({
      signature,
      key,
      expiresAt: Date.now() + 15 * MINUTE,
    });
    return true;
  }

  /** The idempotency key of the call that this request continues, if it was expected. */
  takeKey({ params }: Message): string | undefined {
    const hasInput = "inputResponses" in params || "requestState" in params;
    const signature = signatureOf(params, params.requestState, hasInput);
    const live = this.#expected.filter((one) => one.expiresAt > Date.now());
    const found = live.find((one) =>
      isDeepStrictEqual(one.signature, signature),
    );
    this.#expected = live.filter((one) => one !== found);
    return found?.key;
  }
}
