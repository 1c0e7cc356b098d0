import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../../../src/time/duration.ts";
import type { Answer } from "../answer.ts";
import type { Fields } from "./messages.ts";

interface Expected {
  params: Fields;
  answer: Answer;
  until: number;
}

const identity = ({ name, arguments: args, requestState }: Fields) => [
  name,
  args ?? {},
  requestState,
];

/**
 * A server that needs input ends the request, and the client sends the call again with it.
 * That is still the call which was approved, so each such result lets one follow-up through.
 */
export class FollowUps {
  #expected: Expected[] = [];

  expect(params: Fields, { requestState }: Fields, answer: Answer): void {
    const until = Date.now() + 15 * MINUTE;
    this.#expected.push({ params: { ...params, requestState }, answer, until });
  }

  /** The approval that this request continues, if it is an expected follow-up. */
  claim(params: Fields): Answer | undefined {
    if (!("inputResponses" in params || "requestState" in params))
      return undefined;
    const live = this.#expected.filter(({ until }) => until > Date.now());
    const found = live.find((expected) =>
      isDeepStrictEqual(identity(expected.params), identity(params)),
    );
    this.#expected = live.filter((expected) => expected !== found);
    return found?.answer;
  }
}
