import type { Call } from "../../calls/call.ts";
import type { LimitUsage } from "../../grants/limit-usage.ts";
import { addCharges, chargesOf } from "../../grants/limits.ts";
import type { PolicyTest } from "../../policy/file/test-file.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Circumstances, type Judged, judge } from "./judge.ts";

/** Judges calls in order without a service. Each call that would run counts against its limits. */
export class Simulation {
  readonly policy: Policy;
  readonly #usages = new Map<string, LimitUsage | undefined>();

  constructor(policy: Policy) {
    this.policy = policy;
  }

  judge(
    call: Call,
    now: number,
    more?: Pick<Circumstances, "queue" | "onTried">,
  ): Judged {
    const { policy } = this;
    const spending = { usages: this.#usages, now };
    const judged = judge(call, { ...more, policy, spending });
    if (judged.verdict === "allow" && judged.limited) {
      addCharges(spending, chargesOf(policy, judged.limited, call));
    }
    return judged;
  }
}

/** The verdict on a test's call once it has been made `times` times, starting with unused limits. */
export function verdictOfTest(policy: Policy, { call, times }: PolicyTest) {
  const simulation = new Simulation(policy);
  for (let made = 1; made < times; made++) simulation.judge(call, 0);
  return simulation.judge(call, 0);
}
