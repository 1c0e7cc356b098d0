import { expect, test } from "vitest";
import { trialViolationsOf } from "./trial.mjs";

const kind = "released past a pause";

test.each([
  ["it is asked for after the bar", { sentAt: 11, at: 12 }, [kind]],
  ["it was asked for before the bar", { sentAt: 9, at: 12 }, []],
  ["the bar was lifted meanwhile", { sentAt: 11, at: 21 }, []],
  ["it is another call", { call: "twin", sentAt: 11, at: 12 }, []],
])("a yes when %s", (_when, yes, kinds) => {
  const found = trialViolationsOf({
    bars: [{ kind, call: "open", from: 10, until: 20 }],
    yeses: [{ call: "open", ...yes }],
    faults: [],
  });
  expect(found.map((one) => one.kind)).toEqual(kinds);
});
