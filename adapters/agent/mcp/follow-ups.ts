import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../../../src/time/duration.ts";
import { type Fields, fieldsOf } from "./messages.ts";

/** Before 2026-07-28: the call cannot start until the user has visited a page, such as a sign-in. */
const URL_ELICITATION_REQUIRED = -32042;

interface Expected {
  params: Fields;
  /** After a visit to a page, the call comes again just as it was. */
  bringsInput: boolean;
  key: string;
  until: number;
}

const identity = ({ name, arguments: args, requestState }: Fields) => [
  name,
  args ?? {},
  requestState,
];

/**
 * A server that needs input ends the request, and the client sends the call again with it.
 * That is still the call which was approved, so each such result lets one follow-up ask under
 * its key. The desk then repeats the approval, unless a pause or a block has come since.
 */
export class FollowUps {
  #expected: Expected[] = [];

  /** True if the server's response asks for a follow-up, so that the call is not over. */
  expect(params: Fields, response: Fields, key: string): boolean {
    const { resultType, requestState } = fieldsOf(response.result);
    const bringsInput = resultType === "input_required";
    const needsVisit =
      fieldsOf(response.error).code === URL_ELICITATION_REQUIRED;
    if (!bringsInput && !needsVisit) return false;
    this.#expected.push({
      params: { ...params, requestState },
      bringsInput,
      key,
      until: Date.now() + 15 * MINUTE,
    });
    return true;
  }

  /** The idempotency key of the call that this request continues, if it is an expected follow-up. */
  claim(params: Fields): string | undefined {
    const bringsInput = "inputResponses" in params || "requestState" in params;
    const live = this.#expected.filter(({ until }) => until > Date.now());
    const found = live.find(
      (expected) =>
        expected.bringsInput === bringsInput &&
        isDeepStrictEqual(identity(expected.params), identity(params)),
    );
    this.#expected = live.filter((expected) => expected !== found);
    return found?.key;
  }
}
